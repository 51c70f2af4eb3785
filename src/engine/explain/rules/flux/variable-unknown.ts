import { lookUpIn } from '../../../gitops/flux/substitute.ts';
import type { UnknownSource } from '../../../gitops/flux/variables.ts';
import { idOf } from '../../../resource/identity.ts';
import { type Entry, substituting } from '../../entry.ts';
import { type Rule, warning } from '../../finding.ts';
import { code, listed, nameOf } from '../../shared/wording.ts';
import { placeOfUse, usesIn, variablesIn } from './uses.ts';

export const VARIABLE_UNKNOWN: Entry = {
  code: 'variable-unknown',
  title: 'Only the cluster knows a variable',
  explanation:
    'The value is encrypted, or comes from a Secret that is made in the cluster. The output shows `<unknown:NAME>` until you give a value: on the page, or with `--var NAME=VALUE`.',
  example: () => substituting('${CITY}', 'substituteFrom: [{kind: Secret, name: vars}]'),
};

/** One note for each variable. */
export const unknownVariables: Rule = (trace) => {
  const variables = variablesIn(trace);
  const lookUp = lookUpIn(variables);
  const seen = new Set<string>();
  return usesIn(trace).flatMap((use) =>
    use.expressions.flatMap((expression) => {
      const { name } = expression;
      const variable = variables.known.get(name);
      const isOpen = variable ? lookUp(expression) === undefined : variables.unknown.length > 0 && !/^\d/.test(name);
      if (!isOpen || seen.has(name)) return [];
      seen.add(name);
      const takesDefault = lookUp(expression) !== undefined;
      return warning('variable-unknown', {
        isNote: true,
        message: `Only the cluster knows ${takesDefault ? 'whether there is a' : 'the'} value of ${code(name)}`,
        at: placeOfUse(use, expression),
        label: takesDefault ? 'shown with its default' : 'shown as unknown',
        why: variable
          ? 'The value is encrypted, or is filled in from one that is.'
          : `It may come from ${listed(variables.unknown.map(sourceName))}. If not, Flux ${takesDefault ? 'takes the default' : 'fills in nothing'}.`,
        related: variable && { at: variable.key, label: 'set here' },
        asks: { field: 'variables', key: name },
      });
    }),
  );
};

function sourceName({ reference: { kind, name }, maker }: UnknownSource): string {
  const origin =
    maker && idOf(maker).kind !== kind ? `which ${nameOf(maker)} makes` : 'which these files do not deliver';
  return `${kind} "${name.text}", ${origin}`;
}
