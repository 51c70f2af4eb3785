import type { Messages } from '../failure.ts';
import { wrongKind } from '../yaml/kyaml-text.ts';
import type { MapNode, Node, Path, Span } from '../yaml/node.ts';

/** `path` leads from `resource` to the place, or to its list. */
export interface Place {
  at: Span;
  resource: MapNode;
  path: Path;
}

/** Of kustomize's strategic merge. */
export type MergeFailure =
  | ({ kind: 'merge-shape-mismatch'; value: Node; patch: Node } & Place)
  /** An item that is no map in a list that merges by `keys`, or no scalar in a list that has none. */
  | ({ kind: 'merge-item-mismatch'; item: Node; keys: readonly string[] } & Place)
  /** kyaml takes an empty key for an order to set the map itself. */
  | ({ kind: 'merge-empty-key'; map: MapNode } & Place)
  | { kind: 'merge-unknown-directive'; at: Span; directive: string };

export const MERGE_MESSAGES: Messages<MergeFailure> = {
  'merge-shape-mismatch': ({ value, patch }) => wrongKind(value.kind, patch),
  'merge-item-mismatch': ({ item, keys }) => wrongKind(keys.length > 0 ? 'map' : 'scalar', item),
  'merge-empty-key': ({ map }) => wrongKind('scalar', map),
  'merge-unknown-directive': ({ directive }) => `unknown patch strategy '${directive}'`,
};
