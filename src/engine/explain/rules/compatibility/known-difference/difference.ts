import type { Trace } from '../../../../trace/trace.ts';
import { childrenOf, type MapNode, type Node, type Span } from '../../../../yaml/node.ts';

/** One row of "Known differences" in docs/compatibility.md. */
export interface Difference {
  /** What the real tool does, after its name. */
  readonly real: string;
  /** What Patchlab does instead, and how to avoid the case. */
  readonly why: string;
  /** Where a run meets it. */
  find(trace: Trace): readonly Span[];
}

/** Each node once, however many aliases lead to it. */
export function nodesIn(root: Node): Node[] {
  const nodes = new Set([root]);
  for (const node of nodes) for (const child of childrenOf(node)) nodes.add(child);
  return [...nodes];
}

export function mapsIn(root: Node): MapNode[] {
  return nodesIn(root).filter((node) => node.kind === 'map');
}
