import type { Target } from '../../derive/targets.ts';
import type { Layer } from '../../trace/trace.ts';
import { renderYaml, setAt } from '../../yaml/edit/index.ts';
import { candidate } from '../candidate.ts';
import type { Candidate } from '../finding.ts';

/** A JSON patch under `transformers`, which run after every other field of the kustomization. */
export function proposeLatePatch(
  title: string,
  { kustomization }: Layer,
  name: string,
  target: Target,
  operations: readonly object[],
): Candidate[] {
  if (!kustomization) return [];
  const transformer = renderYaml({
    apiVersion: 'builtin',
    kind: 'PatchTransformer',
    metadata: { name },
    target,
    patch: renderYaml(operations),
  });
  return [
    candidate(title, setAt(kustomization.node, ['transformers', kustomization.transformers.length], transformer)),
  ];
}
