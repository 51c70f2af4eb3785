import { getIn, type MapNode, withField } from '../yaml/node.ts';
import { mapOf } from './merge-patch.ts';

/**
 * kustomize does not print an empty `metadata.annotations`, so removing the last annotation looks like removing the
 * whole map. This puts the empty map back. The derived patch then removes annotations by key, and keeps any that the
 * resource gains later.
 */
export function withEmptiedAnnotations(before: MapNode, after: MapNode): MapNode {
  const metadata = getIn(after, ['metadata']);
  const isEmptied = getIn(before, ['metadata', 'annotations'])?.kind === 'map' && !getIn(metadata, ['annotations']);
  if (!isEmptied || metadata?.kind !== 'map') return after;
  return withField(after, 'metadata', withField(metadata, 'annotations', mapOf([])));
}
