import { type ListNode, listNode, type MapNode, mapNode, type Node, type Scalar } from './node.ts';

/** `items.map(change)`, but the same array if no item changes. */
export function mapShared<Item>(items: readonly Item[], change: (item: Item) => Item): readonly Item[] {
  let changed: Item[] | undefined;
  for (let index = 0; index < items.length; index++) {
    const item = change(items[index] as Item);
    if (item === items[index]) continue;
    changed ??= items.slice();
    changed[index] = item;
  }
  return changed ?? items;
}

/** A collection with each value changed, or the same one if nothing differs. */
export function withChildren(node: MapNode | ListNode, change: (child: Node) => Node, flow = node.flow): Node {
  if (node.kind === 'list') {
    const items = mapShared(node.items, change);
    return items === node.items && flow === node.flow ? node : listNode(items, node, flow);
  }
  const values = mapShared(node.values, change);
  return values === node.values && flow === node.flow ? node : mapNode(node.keys, values, node, flow);
}

/** Subtrees with fewer nodes than this are cheaper to rewrite than to cache. */
const WORTH_REMEMBERING = 24;

/** Makes a function that rewrites a whole tree, and caches its result for each large subtree. */
export function rewriter(
  ofScalar: (node: Scalar) => Node,
  ofCollection: (node: MapNode | ListNode) => Node,
): (node: Node) => Node {
  const known = new WeakMap<Node, Node>();
  let visited = 0;
  return (node) => {
    const before = visited++;
    if (node.kind === 'scalar') return ofScalar(node);
    let result = known.get(node);
    if (result) {
      visited += WORTH_REMEMBERING;
    } else {
      result = ofCollection(node);
      if (visited - before > WORTH_REMEMBERING) known.set(node, result);
    }
    return result;
  };
}

/** A map in which a repeated key keeps its first place and its last value. */
export function lastKeyWins(map: MapNode): MapNode {
  if (!hasRepeatedKey(map)) return map;
  const indexes = [...new Map(map.keys.map(({ text }, index) => [text, index])).values()];
  return mapNode(
    indexes.map((index) => map.keys[index] as Scalar),
    indexes.map((index) => map.values[index] as Node),
    map,
    map.flow,
  );
}

export function hasRepeatedKey({ keys }: MapNode): boolean {
  if (keys.length > 12) return new Set(keys.map(({ text }) => text)).size < keys.length;
  for (let later = 1; later < keys.length; later++) {
    const { text } = keys[later] as Scalar;
    for (let earlier = 0; earlier < later; earlier++) if ((keys[earlier] as Scalar).text === text) return true;
  }
  return false;
}
