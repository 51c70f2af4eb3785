// Estimates the memory that a step's record holds, so that a build can be stopped at the limit.
import { childrenOf, get, type Node, textOf } from '../yaml/node.ts';
import { sizeOf } from '../yaml/size.ts';
import type { Change } from './trace.ts';

export const BYTES_PER_REFERENCE = 8;
const BYTES_PER_NODE = 200;
const BYTES_PER_CHANGE = 600;

export function weightOf({ before, after, operations = [] }: Change): number {
  const copied = before && after ? copiedBytes(before.node, after.node) : 0;
  return operations.reduce((sum, { weight }) => sum + weight, BYTES_PER_CHANGE + copied);
}

/** What `after` does not share with `before`. A new value counts at its printed size. */
function copiedBytes(before: Node | undefined, after: Node): number {
  if (before === after) return 0;
  if (before?.kind !== after.kind) return sizeOf(after).bytes;
  if (after.kind === 'scalar') return after.text === textOf(before) ? 0 : after.text.length;
  const [older, newer] = [childrenOf(before), childrenOf(after)];
  let bytes = BYTES_PER_NODE + BYTES_PER_REFERENCE * newer.length;
  if (after.kind === 'map' && before.kind === 'map') {
    if (after.keys !== before.keys) bytes += BYTES_PER_REFERENCE * newer.length;
    after.keys.forEach((key, index) => {
      bytes += copiedBytes(before.keys[index] === key ? older[index] : get(before, key.text), newer[index] as Node);
    });
  } else if (older.length === newer.length) {
    newer.forEach((item, index) => {
      bytes += copiedBytes(older[index], item);
    });
  }
  return bytes;
}
