// Fields of an Application that a cluster drops or refuses, reported under the codes of `rules/fields`.
import { APPLICATION, SOURCE } from '../../../gitops/argocd/application.ts';
import { pruned } from '../../../kustomize/decoding/prune.ts';
import type { Shape } from '../../../kustomize/decoding/shape.ts';
import { idOf } from '../../../resource/identity.ts';
import { configSchema } from '../../../schema-view/view.ts';
import { getIn, type Node } from '../../../yaml/node.ts';
import { candidate, error, type Finding, failures, warning } from '../../finding.ts';
import { correctionLabel, removeKeys, rewriteKey } from '../../repair/keys.ts';
import { correctPath } from '../../repair/search.ts';
import { argoEvents, argoOptions } from '../../shared/argocd.ts';
import { quoting } from '../../shared/edits.ts';
import { MOST_EXPLAINED, type Trace } from '../../shared/steps.ts';
import { code, pathText } from '../../shared/wording.ts';

/** The names that kustomize and Flux have for Argo CD's options. */
const OTHER_NAMES = new Map([
  ['labels', ['commonLabels']],
  ['annotations', ['commonAnnotations']],
  ['recursive', ['recurse']],
  ['replicas', ['count']],
  ['targetNamespace', ['namespace']],
  ['revision', ['targetRevision']],
]);

export function applicationFields(trace: Trace): Finding[] {
  const object = trace.deployment?.tool === 'argocd' ? trace.deployment.object : undefined;
  if (!object || idOf(object).kind !== 'Application') return [];
  const files = argoEvents(trace, 'argocd-source-file').flatMap(({ document }) =>
    unknownKeys(document, SOURCE, 'A source'),
  );
  return [...unknownKeys(object, APPLICATION, 'An Application'), ...files, ...nonStrings(trace)];
}

function unknownKeys(document: Node, shape: Shape<unknown>, owner: string): Finding[] {
  const findings: Finding[] = [];
  pruned(shape, document, (at, steps) => {
    if (findings.length >= MOST_EXPLAINED) return;
    const value = getIn(document, steps);
    const corrections = correctPath({
      document,
      schema: configSchema(shape),
      steps,
      syntax: 'keys',
      value,
      at,
      aliases: OTHER_NAMES,
      accepts: ({ path }) => !path.includes('sources') || getIn(document, ['spec', 'sources']) !== undefined,
    });
    findings.push(
      ...warning('field-misplaced', {
        message: `${owner} has no field ${code(at.text)} ${steps.length > 1 ? `under ${pathText(steps.slice(0, -1))}` : 'at the top level'}`,
        at,
        label: corrections[0] ? correctionLabel(corrections[0]) : 'unknown field',
        why: 'Argo CD never sees a field that it does not define, so this has no effect.',
        candidates: () => [
          corrections.flatMap((correction) => rewriteKey(at, correction)),
          !corrections[0] && removeKeys([at]),
        ],
      }),
    );
  });
  return findings;
}

function nonStrings(trace: Trace): Finding[] {
  return argoOptions(trace).flatMap(({ node, commonLabels, commonAnnotations }) =>
    Object.entries({ commonLabels, commonAnnotations }).flatMap(([field, pairs]) =>
      pairs.flatMap(([key]) => {
        const at = getIn(node, [field, key.text]);
        if (at?.kind !== 'scalar' || at.tag === 'str' || at.tag === 'null') return [];
        return warning('scalar-not-string', {
          message: `${code(key.text)} of ${code(field)} is not a string`,
          at,
          label: 'needs quotes',
          why: 'A cluster refuses an Application that has a number or a boolean here.',
          candidates: () => candidate('Put it in quotes', quoting(at)),
        });
      }),
    ),
  );
}

export const FIELD_FAILURES = failures('fields', {
  'argocd-annotation-not-string': ({ at, key }) =>
    error('scalar-not-string', {
      message: `The annotation ${code(key)} is not a string`,
      at,
      label: 'needs quotes',
      why: 'Argo CD adds its tracking annotation to each resource, and fails where the others are not all strings.',
      candidates: () => candidate('Put it in quotes', quoting(at)),
    }),
});
