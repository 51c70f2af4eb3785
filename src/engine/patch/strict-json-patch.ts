// Asks fast-json-patch, a strict RFC 6902 library, about operations that kustomize and kubectl accept. No build needs
// this, so nothing that loads before the first output may import it.
import jsonPatch, { type Operation as LibraryOperation } from 'fast-json-patch';
import { groupBy } from '../group.ts';
import { get, type Node } from '../yaml/node.ts';
import { toPlain } from '../yaml/plain.ts';
import { parsePointer } from './pointer.ts';
import type { Operation, OperationRun } from './records.ts';

/** An operation that works only because the real tools are more lenient than RFC 6902. */
export interface Leniency {
  readonly operation: Operation;
  /** Why the library refuses it, in the library's words. */
  readonly refusal: string;
}

/**
 * The operations of an applied patch that the library rejects. Each is tried on the document as it was at that point.
 */
export function lenienciesIn(runs: readonly OperationRun[]): Leniency[] {
  return runs.flatMap(({ operation, before, createdParent }) => {
    // An operation that needs `createParent` is not a leniency: the real tools reject it too.
    const refusal = createdParent ? undefined : strictRefusal(before, operation);
    return refusal ? { operation, refusal } : [];
  });
}

/** Why the library refuses to apply the operation to this document, if it does. */
export function strictRefusal(document: Node, { op, path, from, value }: Operation): string | undefined {
  const pointers = [path, from].flatMap((pointer) => (pointer === undefined ? [] : [parsePointer(pointer)]));
  const compares = op === 'test';
  const plain = { op, path, from, value: value && (compares ? toPlain(value) : null) } as LibraryOperation;
  try {
    jsonPatch.applyOperation(along(document, pointers, compares), plain, true);
    return undefined;
  } catch (error) {
    // The library also throws a TypeError for `__proto__`. Keep the first line only: the rest prints the document.
    return (error as Error).message.split('\n')[0];
  }
}

/** Converts only the parts of a document that these pointers go through, so that its size does not affect the cost. */
function along(node: Node, pointers: readonly (readonly string[])[], keepsEnds: boolean): unknown {
  if (node.kind === 'scalar' || (keepsEnds && pointers.some(({ length }) => length === 0))) return toPlain(node);
  // `move` removes its item first, which shifts the later items. So include the item after each index too.
  const keysFor = (step: string): string[] =>
    node.kind === 'map' ? [step] : [`${Number(step)}`, `${Number(step) + 1}`];
  const steps = pointers.flatMap(([step, ...rest]) =>
    step === undefined ? [] : keysFor(step).map((key) => ({ key, rest })),
  );
  const entries = [...groupBy(steps, ({ key }) => key)].flatMap(([key, further]) => {
    const child = node.kind === 'map' ? get(node, key) : node.items[Number(key)];
    return child
      ? [
          [
            key,
            along(
              child,
              further.map(({ rest }) => rest),
              keepsEnds,
            ),
          ],
        ]
      : [];
  });
  const children = Object.fromEntries(entries);
  return node.kind === 'map' ? children : Object.assign(new Array(node.items.length), children);
}
