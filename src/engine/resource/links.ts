// When kustomize adds a label or annotation to the metadata, the selector and the pod template, it puts the same Go
// node in all three places (kustomize: api/filters/filtersutil/setters.go). A later step that edits one of them in
// place therefore changes the others too. We call such a shared value a linked node.
import { get, mapNode, type Node, textOf, withItems } from '../yaml/node.ts';
import { withChildren } from '../yaml/rewrite.ts';

export type Links = ReadonlySet<Node>;

/** Copies each change of a linked value to the other places that share it. */
export function followLinks<T extends Node>(before: T, after: T, links: Links): { node: T; links: Links } {
  const successors = new Map<Node, Node>();
  compare(before, after, false, (old, now) => {
    if (old === now || !links.has(old)) return now;
    // A merge may make a new node for a place that it did not change. Prefer the node whose text changed.
    if (!successors.has(old) || textOf(now) !== textOf(old)) successors.set(old, { ...now });
    return now;
  });
  if (successors.size === 0) return { node: after, links };
  return {
    node: compare(before, after, true, (old, now) => successors.get(old) ?? now) as T,
    links: new Set(Array.from(links, (node) => successors.get(node) ?? node)),
  };
}

/** Copies a node, so that later changes to linked values do not affect it. */
export function unlinked(node: Node, links: Links): Node {
  if (node.kind === 'scalar') return links.has(node) ? { ...node } : node;
  return withChildren(node, (child) => unlinked(child, links));
}

/**
 * Calls `visit` for each scalar of `old` and the value now in its place, and returns `now` with the results. It does
 * not go into a map or list that was replaced whole.
 */
function compare(old: Node | undefined, now: Node, unchangedToo: boolean, visit: (old: Node, now: Node) => Node): Node {
  if (!old || (old === now && !unchangedToo)) return now;
  if (old.kind === 'scalar') return visit(old, now);
  if (now.kind === 'list' && old.kind === 'list') {
    const byStart = new Map(old.items.map((item) => [item.start, item]));
    return withItems(
      now,
      now.items.map((item) => compare(byStart.get(item.start), item, unchangedToo, visit)),
    );
  }
  if (now.kind !== 'map' || now.source !== old.source || now.start !== old.start) return now;
  const values = now.values.map((value, index) =>
    compare(get(old, now.keys[index]?.text ?? ''), value, unchangedToo, visit),
  );
  return values.every((value, index) => value === now.values[index]) ? now : mapNode(now.keys, values, now, now.flow);
}
