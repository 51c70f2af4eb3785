// How kubectl identifies the items of a list, and orders them after a merge
// (apimachinery: pkg/util/strategicpatch/patch.go).
import { fail } from '../failure.ts';
import { get, type ListNode, type MapNode, type Node, type Path } from '../yaml/node.ts';
import { dynamicTypeOf } from './kubectl-merge-failures.ts';

/** A list's path and its merge key. If the key is empty, each item is identified by its own value. */
export interface Keying {
  readonly path: Path;
  readonly mergeKey: string;
}

/** A string that is equal for two values exactly when Go's `==` holds, so `80` differs from `"80"`. */
export function identityOfValue(value: Node, path: Path): string {
  if (value.kind === 'scalar') return `${value.tag} ${value.text}`;
  return fail({ kind: 'strategic-crashes', at: value, path, cause: 'collection-as-key', found: value });
}

export function identityOf(item: Node, { path, mergeKey }: Keying): string {
  if (!mergeKey) return identityOfValue(item, path);
  const map = asMap(item, path);
  return identityOfValue(
    get(map, mergeKey) ?? fail({ kind: 'strategic-key-missing', at: map, path, item: map, mergeKey }),
    path,
  );
}

function asMap(item: Node, path: Path): MapNode {
  return item.kind === 'map'
    ? item
    : fail({ kind: 'strategic-wrong-shape', at: item, path, expected: 'map', found: item });
}

/** Returns the first item of the lists, if any. Fails unless all the others have its type. */
export function sampleItem(lists: readonly (readonly Node[])[], path: Path): Node | undefined {
  const [first, ...rest] = lists.flat();
  if (!first) return undefined;
  if (first.kind === 'list') fail({ kind: 'strategic-list-of-lists', at: first, path });
  if (first.kind === 'scalar' && first.tag === 'null') {
    fail({ kind: 'strategic-crashes', at: first, path, cause: 'null-first-item', found: first });
  }
  const found = rest.find((item) => dynamicTypeOf(item) !== dynamicTypeOf(first));
  return found ? fail({ kind: 'strategic-items-differ', at: found, path, lists, first, found }) : first;
}

/** Fails unless the patch's own items are in the order that `$setElementOrder` lists them. */
export function checkFollowsOrder(patch: ListNode, order: ListNode, keying: Keying): void {
  const { path, mergeKey } = keying;
  if (order.items.length === 0) return;
  const items = mergeKey ? patch.items.filter((item) => !isDeletion(asMap(item, path))) : patch.items;
  let next = 0;
  for (const item of items) {
    let matched = next < order.items.length && get(item, '$patch') !== undefined;
    while (!matched && next < order.items.length) {
      matched = identityOf(item, keying) === identityOf(order.items[next++] as Node, keying);
    }
    if (!matched) fail({ kind: 'strategic-order-mismatch', at: item, path, patch, order });
  }
}

function isDeletion(item: Node): boolean {
  const directive = get(item, '$patch');
  return directive?.kind === 'scalar' && directive.text === 'delete';
}

/**
 * Orders a merged list. Items in `wanted` take its order, and the others keep their order from `before`. The two
 * sequences are then interleaved: the item from `wanted` goes first, unless both items were in `before` and the other
 * one came earlier there.
 */
export function arrange(
  items: readonly Node[],
  wanted: readonly Node[],
  before: readonly Node[],
  keying: Keying,
): Node[] {
  const identified = items.map((item) => ({ item, identity: identityOf(item, keying) }));
  const notMap = keying.mergeKey && items.length > 0 ? wanted.findIndex((item) => item.kind !== 'map') : -1;
  if (notMap >= 0)
    fail({ kind: 'strategic-order-item-not-map', at: wanted[notMap] as Node, path: keying.path, index: notMap });
  const wantedAt = firstPositions(wanted, keying);
  const beforeAt = firstPositions(before, keying);
  const named = sortedBy(
    identified.filter(({ identity }) => wantedAt.has(identity)),
    wantedAt,
  );
  const others = sortedBy(
    identified.filter(({ identity }) => !wantedAt.has(identity)),
    beforeAt,
  );

  const arranged: Node[] = [];
  let next = 0;
  for (const { item, identity } of named) {
    const position = beforeAt.get(identity) ?? -1;
    for (
      let other = others[next];
      other && (beforeAt.get(other.identity) ?? Infinity) < position;
      other = others[++next]
    ) {
      arranged.push(other.item);
    }
    arranged.push(item);
  }
  return arranged.concat(others.slice(next).map(({ item }) => item));
}

function firstPositions(items: readonly Node[], keying: Keying): Map<string, number> {
  const positions = new Map<string, number>();
  items.forEach((item, index) => {
    const identity = identityOf(item, keying);
    if (!positions.has(identity)) positions.set(identity, index);
  });
  return positions;
}

/**
 * kubectl's comparison returns "less" if either item has no position, so its insertion sort moves those to the front.
 */
function sortedBy<T extends { identity: string }>(entries: T[], positions: Map<string, number>): T[] {
  const positionOf = ({ identity }: T): number => positions.get(identity) ?? Infinity;
  if (entries.every(({ identity }) => positions.has(identity)))
    return entries.sort((a, b) => positionOf(a) - positionOf(b));
  const sorted: T[] = [];
  for (const entry of entries) {
    const position = positions.get(entry.identity);
    const after = position === undefined ? -1 : sorted.findLastIndex((other) => positionOf(other) <= position);
    sorted.splice(after + 1, 0, entry);
  }
  return sorted;
}
