import { get, type MapNode, withField, withoutField } from '../../yaml/node.ts';

const KEPT_BY_SERVER = ['creationTimestamp', 'generation', 'managedFields', 'resourceVersion', 'uid'];

/** Without the server's own records, which differ between two objects that say the same. */
export function withoutServerMetadata(object: MapNode): MapNode {
  const metadata = get(object, 'metadata');
  if (metadata?.kind !== 'map') return object;
  return withField(object, 'metadata', KEPT_BY_SERVER.reduce(withoutField, metadata));
}
