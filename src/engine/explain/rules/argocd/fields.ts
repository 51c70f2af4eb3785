// Fields of an Application that a cluster drops or refuses, reported under the codes of `rules/fields`.
import { APPLICATION, SOURCE } from '../../../gitops/argocd/application.ts';
import { idOf } from '../../../resource/identity.ts';
import { getIn } from '../../../yaml/node.ts';
import { candidate, error, type Finding, failures, warning } from '../../finding.ts';
import { droppedFields } from '../../repair/dropped-fields.ts';
import type { Correction } from '../../repair/search.ts';
import { argoEvents, argoOptions } from '../../shared/argocd.ts';
import { quoting } from '../../shared/edits.ts';
import type { Trace } from '../../shared/steps.ts';
import { code } from '../../shared/wording.ts';

/** The names that kustomize and Flux have for Argo CD's options. */
const ALIASES = new Map([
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
  const accepts = ({ path }: Correction): boolean =>
    !path.includes('sources') || getIn(object, ['spec', 'sources']) !== undefined;
  const files = argoEvents(trace, 'argocd-source-file').flatMap(({ document }) =>
    droppedFields(document, SOURCE, 'A source', { aliases: ALIASES }),
  );
  return [
    ...droppedFields(object, APPLICATION, 'An Application', { aliases: ALIASES, accepts }),
    ...files,
    ...nonStrings(trace),
  ];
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
