import { fail } from '../failure.ts';
import { LIMITS } from '../limits.ts';
import { childrenOf, type Node, type Span } from './node.ts';

export interface Size {
  /** Roughly what the value takes when printed. A shared subtree counts each time that it appears. */
  readonly bytes: number;
  readonly depth: number;
}

/** Allows for indentation and punctuation. It also makes the byte limit bound the number of values. */
const BYTES_PER_VALUE = 16;

const sizes = new WeakMap<Node, Size>();

function measure(node: Node, above: number, at: Span): Size {
  if (node.kind === 'scalar') return { bytes: node.text.length, depth: 0 };
  const known = sizes.get(node);
  if (above + (known?.depth ?? 1) > LIMITS.depth) fail({ kind: 'limit-exceeded', at, limit: 'depth' });
  if (known) return known;
  const size = { bytes: 0, depth: 1 };
  if (node.kind === 'map') for (const key of node.keys) size.bytes += key.text.length;
  for (const child of childrenOf(node)) {
    const { bytes, depth } = measure(child, above + 1, at);
    size.bytes += bytes + BYTES_PER_VALUE;
    size.depth = Math.max(size.depth, depth + 1);
  }
  sizes.set(node, size);
  return size;
}

/** Measures a value, reusing the cached sizes of its subtrees. Fails at `at` if the value is too deep. */
export function sizeOf(node: Node, at: Span = node): Size {
  return measure(node, 0, at);
}

/** Fails at `at` if the value is too deep or too large. */
export function checkSize(node: Node, at: Span): void {
  if (sizeOf(node, at).bytes > LIMITS.totalBytes) fail({ kind: 'limit-exceeded', at, limit: 'totalBytes' });
}
