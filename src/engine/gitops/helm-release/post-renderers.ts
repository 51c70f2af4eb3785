// The `postRenderers` of a Flux HelmRelease. Each is a kustomize build of its own, on what the one before it printed
// (helm-controller: internal/postrender/kustomize.go).
import { pruned } from '../../kustomize/decoding/prune.ts';
import { listOf, optional, string, struct } from '../../kustomize/decoding/shape.ts';
import { SELECTOR } from '../../kustomize/kustomization/selector.ts';
import { idOf } from '../../resource/identity.ts';
import { get, getIn, itemsOf, listNode, type MapNode, type Node, withField } from '../../yaml/node.ts';

export const HELM_GROUP = 'helm.toolkit.fluxcd.io';

export const POST_RENDERER = struct('v2.PostRenderer', {
  kustomize: struct('v2.Kustomize', {
    patches: listOf(struct('kustomize.Patch', { patch: string, target: optional(SELECTOR) })),
    images: listOf(struct('kustomize.Image', { name: string, newName: string, newTag: string, digest: string })),
  }),
});

/** None for any other resource. */
export function postRenderersOf(resource: Node): readonly Node[] {
  const { group, kind } = idOf(resource);
  return group === HELM_GROUP && kind === 'HelmRelease' ? itemsOf(getIn(resource, ['spec', 'postRenderers'])) : [];
}

/** Takes JSON form. It always has `patches`, since kustomize refuses an empty kustomization. */
export function kustomizationOf(renderer: Node): MapNode | undefined {
  const fields = get(pruned(POST_RENDERER, renderer), 'kustomize');
  if (fields?.kind !== 'map') return undefined;
  return get(fields, 'patches')?.kind === 'scalar' || !get(fields, 'patches')
    ? withField(fields, 'patches', listNode([], fields))
    : fields;
}
