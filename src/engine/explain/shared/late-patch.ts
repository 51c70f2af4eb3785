import type { Target } from '../../derive/targets.ts';
import type { Layer } from '../../trace/trace.ts';
import { renderYaml, setAt } from '../../yaml/edit/index.ts';
import type { Proposal } from '../finding.ts';
import { proposal } from '../proposal.ts';

/** A JSON patch under `transformers`, which run after every other field of the kustomization. */
export function proposeLatePatch(
  title: string,
  { kustomization }: Layer,
  name: string,
  target: Target,
  operations: readonly object[],
): Proposal[] {
  if (!kustomization) return [];
  const transformer = renderYaml({
    apiVersion: 'builtin',
    kind: 'PatchTransformer',
    metadata: { name },
    target,
    patch: renderYaml(operations),
  });
  return [proposal(title, setAt(kustomization.node, ['transformers', kustomization.transformers.length], transformer))];
}
