import { getIn, type MapNode, withField } from '../yaml/node.ts';
import { mapOf } from './merge-patch.ts';

/**
 * kustomize prints no empty `metadata.annotations`, so removing the last annotation looks like removing the map.
 * This puts the empty map back. A patch derived from it names the keys, and spares any that the resource gains later.
 */
export function withEmptiedAnnotations(before: MapNode, after: MapNode): MapNode {
  const metadata = getIn(after, ['metadata']);
  const isEmptied = getIn(before, ['metadata', 'annotations'])?.kind === 'map' && !getIn(metadata, ['annotations']);
  if (!isEmptied || metadata?.kind !== 'map') return after;
  return withField(after, 'metadata', withField(metadata, 'annotations', mapOf([])));
}
