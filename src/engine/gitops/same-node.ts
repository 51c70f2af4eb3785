import { childrenOf, type Node, type Source } from '../yaml/node.ts';

/** Whether two nodes have the same value, and each part was written in the same place of the same version of a file. */
export function isSameNode(a: Node | undefined, b: Node | undefined): boolean {
  if (a === b) return true;
  if (!a || !b || a.kind !== b.kind || a.start !== b.start || a.end !== b.end || !isSameSource(a.source, b.source))
    return false;
  if (a.kind === 'scalar' && b.kind === 'scalar') return a.text === b.text && a.tag === b.tag && a.style === b.style;
  const [left, right] = [a, b].map((node) => [...(node.kind === 'map' ? node.keys : []), ...childrenOf(node)]) as [
    Node[],
    Node[],
  ];
  return left.length === right.length && left.every((part, index) => isSameNode(part, right[index]));
}

/** An inline patch may be read anew from the same scalar. */
function isSameSource(a: Source | null, b: Source | null): boolean {
  return a === b || (a?.host !== undefined && a.text === b?.text && isSameNode(a.host, b.host));
}
