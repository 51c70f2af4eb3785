// Suggests values taken from the build's resources, such as names and kinds. This serves a `target`, a patch's
// `metadata.name`, `images` and `replicas`.

import { addTo } from '../group.ts';
import { splitImage } from '../kustomize/transformers/image-name.ts';
import { isBookkeeping, originalId } from '../resource/bookkeeping.ts';
import { idOf, NO_NAMESPACE, nameOf, type ResourceId } from '../resource/identity.ts';
import { annotationsOf, labelsOf } from '../resource/metadata.ts';
import type { Trace } from '../trace/trace.ts';
import { childrenOf, get, getIn, itemsOf, type MapNode, type Node, textOf } from '../yaml/node.ts';
import type { Cursor } from './cursor.ts';
import type { Suggestion } from './suggestion.ts';
import { matching, type Surroundings } from './surroundings.ts';

const SELECTORS = ['target', 'select', 'reject', 'source', 'objref'];
const ID_FIELDS = ['group', 'version', 'kind', 'name', 'namespace'];

export function presentValues(
  { documentType, isListed, present }: Surroundings,
  { document, path }: Cursor,
  trace: Trace,
): Suggestion[] {
  const [parent, field] = ['', '', ...path.filter((step) => typeof step === 'string')].slice(-2) as [string, string];
  const offer = (resources: readonly MapNode[], valuesOf: (resource: MapNode) => string[]): Suggestion[] => {
    const owners = new Map<string, MapNode[]>();
    for (const resource of resources) {
      for (const value of new Set(valuesOf(resource))) if (value) addTo(owners, value, resource);
    }
    return [...owners].map(([label, [first, ...others]]) => ({
      label,
      sort: 'value',
      detail: others.length > 0 ? `${others.length + 1} resources` : nameOf(first as MapNode),
    }));
  };

  if (documentType === 'resource') {
    if (!isListed || path.join('.') !== 'metadata.name') return [];
    const kind = textOf(get(document, 'kind'));
    return offer(present(), (resource) => (idOf(resource).kind === kind ? [idOf(resource).name] : []));
  }
  if (documentType === 'deploy-object' ? parent === 'target' : SELECTORS.includes(parent)) {
    return offer(matching(present(), getIn(document, path.slice(0, -1)), trace), (resource) =>
      selectorValues(resource, field),
    );
  }
  if (field !== 'name') return [];
  if (parent === 'images') return offer(present(), imagesIn);
  if (parent === 'replicas')
    return offer(present(), (resource) => (SCALED.includes(idOf(resource).kind) ? [idOf(resource).name] : []));
  return [];
}

const SCALED = ['Deployment', 'StatefulSet', 'ReplicaSet', 'ReplicationController'];

function selectorValues(resource: MapNode, field: string): string[] {
  if (ID_FIELDS.includes(field))
    return [originalId(resource), idOf(resource)]
      .map((id) => id[field as keyof ResourceId])
      .filter((value) => value !== NO_NAMESPACE);
  const pairs =
    field === 'labelSelector' ? labelsOf(resource) : field === 'annotationSelector' ? annotationsOf(resource) : [];
  return [...pairs].flatMap(([key, value]) =>
    isBookkeeping(key) || !/^[\w.-]*$/.test(textOf(value)) ? [] : `${key}=${textOf(value)}`,
  );
}

/** The image names in a resource, without tag or digest. CRDs are skipped: they are large, and hold no images. */
function imagesIn(node: Node): string[] {
  if (textOf(get(node, 'kind')) === 'CustomResourceDefinition') return [];
  const containers = [...itemsOf(get(node, 'containers')), ...itemsOf(get(node, 'initContainers'))];
  if (containers.length === 0) return childrenOf(node).flatMap(imagesIn);
  return containers.map((container) => splitImage(textOf(get(container, 'image'))).name);
}
