import { getIn, type MapNode, setIn } from '../yaml/node.ts';
import { followLinks, type Links, unlinked } from './links.ts';

/**
 * One version of one Kubernetes object. kustomize keeps its bookkeeping (previous names, whether to add a hash) in
 * annotations that patches can see and change, so here too it is part of `node`. See `bookkeeping.ts`.
 */
export interface Resource {
  readonly node: MapNode;
  /** Identifies the object through renames, and from one rebuild to the next. Unique in a run. */
  readonly lineage: string;
  /** The values that are shared between several fields. See `links.ts`. */
  readonly links?: Links;
  /** True for kubectl, which has no bookkeeping and prints annotations unchanged. */
  readonly verbatim?: true;
}

/** The next version of a resource, after an edit that kustomize makes in place. Linked values follow the edit. */
export function withNode(resource: Resource, node: MapNode): Resource {
  if (node === resource.node) return resource;
  const { lineage, links } = resource;
  return links ? { ...followLinks(resource.node, node, links), lineage } : { node, lineage };
}

/** Unlinks the resource's annotations from the pod template's, as happens when kustomize rewrites all of them. */
export function withOwnAnnotations(resource: Resource): Resource {
  const { node, links } = resource;
  const path = ['metadata', 'annotations'];
  const annotations = getIn(node, path);
  if (!links || annotations?.kind !== 'map') return resource;
  const own = unlinked(annotations, links);
  return own === annotations ? resource : { ...resource, node: setIn(node, path, own) as MapNode };
}
