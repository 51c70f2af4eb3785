import { attempt, Stop } from '../../../failure.ts';
import { filledIn, substituted } from '../../../gitops/flux/substitute.ts';
import { getIn, mapNode, stringNode } from '../../../yaml/node.ts';
import { type Entry, substituting } from '../../entry.ts';
import { failures, type Rule, warning } from '../../finding.ts';
import { nameSpanOf } from '../../shared/spans.ts';
import { baseResources } from '../../shared/steps.ts';
import { code, nameOf } from '../../shared/wording.ts';
import { quoting, templatesIn, usesIn, variablesIn } from './uses.ts';

export const VARIABLE_BREAKS_YAML: Entry = {
  code: 'variable-breaks-yaml',
  title: 'The value of a variable breaks the YAML',
  explanation:
    'The value goes into the text as it is, with no quotes. One that starts with `*`, `@` or `%`, or holds `: `, needs quotes inside the value. An empty one can do the same to the text around it.',
  messages: { flux: ['envsubst error: YAMLToJSON: '] },
  example: () => substituting('"${HOST}"', 'substitute: {HOST: "*.example.com"}'),
};

export const BROKEN_YAML_FAILURES = failures('variable-breaks-yaml', {
  'flux-variable-breaks-yaml'({ resource, variables }, trace) {
    const template = templatesIn(resource).find(({ scalar }) => {
      const alone = mapNode([stringNode('key', scalar)], [scalar], scalar);
      return attempt(() => substituted(alone, variables)) instanceof Stop;
    });
    const names = [...new Set(template?.expressions.map(({ name }) => name))];
    return {
      message: `${nameOf(resource)} is no longer YAML once ${template ? `${code(template.scalar.text)} is` : 'its variables are'} filled in`,
      at: template?.scalar ?? nameSpanOf(resource),
      label: 'filled in without quotes',
      why: 'kustomize drops any quotes that the text does not need yet. Flux then puts the value in as it is, and reads the result as YAML.',
      related: names.flatMap((name) => variables.known.get(name) ?? []).map(({ at }) => ({ at, label: 'the value' })),
      notes: names.filter((name) => !variables.known.has(name)).map((name) => `${code(name)} is not set.`),
      candidates() {
        const uses = baseResources(trace).flatMap(({ node }) => templatesIn(node));
        return template && quoting(template, uses, trace, variables);
      },
    };
  },
});

export const commentedValues: Rule = (trace) =>
  usesIn(trace).flatMap((use) => {
    const variables = variablesIn(trace);
    const value = getIn(use.after, use.path);
    const variable = use.expressions
      .map(({ name }) => variables.known.get(name))
      .find((one) => /(?:^| )#/.test(one?.value ?? ''));
    if (!variable || value?.kind !== 'scalar' || value.text.includes('#')) return [];
    if (!filledIn(use.scalar.text, variables, use.scalar).includes('#')) return [];
    return warning('variable-breaks-yaml', {
      message: `The value of ${code(variable.key.text)} is cut off at its \`#\` in ${nameOf(use.before)}`,
      at: use.scalar,
      label: 'filled in without quotes',
      why: 'Flux puts the value in as it is and reads the result as YAML, where `#` starts a comment.',
      related: { at: variable.at, label: 'the value' },
      candidates: () => quoting(use, usesIn(trace), trace, variables),
    });
  });
