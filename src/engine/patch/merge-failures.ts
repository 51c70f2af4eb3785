import type { Messages } from '../failure.ts';
import { wrongKind } from '../yaml/kyaml-text.ts';
import type { MapNode, Node, Path, Span } from '../yaml/node.ts';

/** `path` is where the value, or the list that holds it, is in `resource`. */
export interface Place {
  at: Span;
  resource: MapNode;
  path: Path;
}

/** The failures of kustomize's strategic merge. */
export type MergeFailure =
  | ({ kind: 'merge-shape-mismatch'; value: Node; patch: Node } & Place)
  /** An item that is not a map in a list with merge `keys`, or not a scalar in a list without. */
  | ({ kind: 'merge-item-mismatch'; item: Node; keys: readonly string[] } & Place)
  /** kyaml reads an empty key as an instruction to set the map itself, which fails. */
  | ({ kind: 'merge-empty-key'; map: MapNode } & Place)
  | { kind: 'merge-unknown-directive'; at: Span; directive: string };

export const MERGE_MESSAGES: Messages<MergeFailure> = {
  'merge-shape-mismatch': ({ value, patch }) => wrongKind(value.kind, patch),
  'merge-item-mismatch': ({ item, keys }) => wrongKind(keys.length > 0 ? 'map' : 'scalar', item),
  'merge-empty-key': ({ map }) => wrongKind('scalar', map),
  'merge-unknown-directive': ({ directive }) => `unknown patch strategy '${directive}'`,
};
