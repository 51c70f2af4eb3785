// Follows an operation's pointer into a document, and reads or edits the value that it points to.
import { fail } from '../failure.ts';
import {
  get,
  getIn,
  indexOfKey,
  isNull,
  type ListNode,
  listNode,
  type MapNode,
  mapNode,
  type Node,
  type Path,
  type Scalar,
  stringNode,
  withField,
  withItems,
} from '../yaml/node.ts';
import type { FailedOperation, FailedPointer, PointerField } from './json-failures.ts';
import { parsePointer, spanOfStep } from './pointer.ts';

type Container = MapNode | ListNode;

interface Search {
  readonly context: FailedOperation;
  readonly field: PointerField;
  readonly pointer: Scalar;
}

/** The map or list that a pointer's last step applies to. The last step itself need not exist. */
export interface Location extends Search {
  readonly parent: Container;
  readonly path: Path;
  /** The containers on the way, one for each step of `path`. */
  readonly ancestors: readonly Container[];
  readonly last: string;
  readonly createdParent?: Path;
}

interface Edit {
  readonly after: Node;
  readonly path: Path;
  readonly replaced?: Node;
  /** The number of values in the maps and lists on the path, all of which the edit copied. */
  readonly copied: number;
}

/** With `create`, an absent or null parent is created: a list if the next step is `-` or `0`, and otherwise a map. */
export function locate(root: Node, search: Search, create: boolean): Location {
  const steps = parsePointer(search.pointer.text);
  const last = steps.at(-1);
  const path: (string | number)[] = [];
  const ancestors: Container[] = [];
  let createdParent: Path | undefined;
  let parent = root;
  while (parent.kind !== 'scalar' && path.length < steps.length - 1) {
    const step = keyIn(parent, steps[path.length] as string, create);
    if (step === undefined) break;
    let child = parent.kind === 'map' ? get(parent, step as string) : parent.items[step as number];
    if (create && (!child || isNull(child))) {
      const next = steps[path.length + 1];
      child = next === '-' || next === '0' ? listNode([], search.pointer) : mapNode([], [], search.pointer);
      createdParent ??= [...path, step];
    }
    if (!child) break;
    ancestors.push(parent);
    path.push(step);
    parent = child;
  }
  if (parent.kind === 'scalar' || last === undefined || path.length < steps.length - 1) {
    // Report only the part of the path that is in the document, without the parents that `create` added.
    const existing = createdParent ? path.slice(0, createdParent.length - 1) : path;
    fail({ kind: 'json-parent-missing', ...failedPointer(search, existing, ancestors[existing.length] ?? parent) });
  }
  return { ...search, parent, path, ancestors, last, createdParent };
}

function keyIn(parent: Container, step: string, create: boolean): string | number | undefined {
  if (parent.kind === 'map') return step;
  const { length } = parent.items;
  // Only `-`, or `0` in an empty list, creates an item. Any other missing index is an error.
  if (create && (step === '-' || (step === '0' && length === 0))) return length;
  const index = parseIndex(step);
  return index === undefined ? undefined : fromEitherEnd(index, length);
}

/** Parses as Go's `Atoi` does: a sign and leading zeros are allowed, and the number must fit in 64 bits. */
function parseIndex(step: string): number | undefined {
  if (!/^[+-]?0*\d{1,19}$/.test(step)) return undefined;
  const index = BigInt(step);
  return BigInt.asIntN(64, index) === index ? Number(index) : undefined;
}

function fromEitherEnd(index: number, length: number): number | undefined {
  if (index >= length || index < -length) return undefined;
  return index < 0 ? index + length : index;
}

function failedPointer({ context, field, pointer }: Search, existing: Path, found: Node): FailedPointer {
  return { ...context, at: spanOfStep(pointer, existing.length), pointer: field, existing, found };
}

/** The last step as an index below `positions`. A negative index counts from the end. */
function lastIndex(location: Location, positions: number): number {
  const { path, parent, last } = location;
  const index = parseIndex(last) ?? fail({ kind: 'json-index-not-number', ...failedPointer(location, path, parent) });
  return (
    fromEitherEnd(index, positions) ??
    fail({ kind: 'json-index-out-of-range', ...failedPointer(location, path, parent) })
  );
}

/** Reads the value at a location. A missing key gives undefined, but an index out of range fails. */
export function valueAt(location: Location): { path: Path; value: Node | undefined } {
  const { parent, path, last } = location;
  if (parent.kind === 'map') return { path: [...path, last], value: get(parent, last) };
  const index = lastIndex(location, parent.items.length);
  return { path: [...path, index], value: parent.items[index] };
}

export function inserted(location: Location, value: Node): Edit {
  const { parent, last } = location;
  if (parent.kind === 'map') return overwritten(location, value);
  const index = last === '-' ? parent.items.length : lastIndex(location, parent.items.length + 1);
  return edited(location, index, withItems(parent, parent.items.toSpliced(index, 0, value)));
}

export function overwritten(location: Location, value: Node): Edit {
  const { parent, last, pointer } = location;
  const step = parent.kind === 'map' ? last : lastIndex(location, parent.items.length);
  return edited(location, step, withChild(parent, step, value, pointer), getIn(parent, [step]));
}

export function removed(location: Location): Edit {
  const { parent, path, last } = location;
  if (parent.kind === 'list') {
    const index = lastIndex(location, parent.items.length);
    return edited(location, index, withItems(parent, parent.items.toSpliced(index, 1)), parent.items[index]);
  }
  const index = indexOfKey(parent, last);
  if (index < 0) fail({ kind: 'json-key-absent', ...failedPointer(location, path, parent) });
  const rest = mapNode(parent.keys.toSpliced(index, 1), parent.values.toSpliced(index, 1), parent);
  return edited(location, last, rest, parent.values[index]);
}

function edited(
  { ancestors, path, pointer }: Location,
  step: string | number,
  parent: Container,
  replaced?: Node,
): Edit {
  const after = ancestors.reduceRight(
    (child, ancestor, depth) => withChild(ancestor, path[depth] as string | number, child, pointer),
    parent,
  );
  const copied = ancestors.reduce((sum, ancestor) => sum + widthOf(ancestor), widthOf(parent));
  return { after, path: [...path, step], replaced, copied };
}

function widthOf(container: Container): number {
  return container.kind === 'map' ? 2 * container.keys.length : container.items.length;
}

function withChild(parent: Container, step: string | number, child: Node, pointer: Scalar): Container {
  if (parent.kind === 'list') return withItems(parent, parent.items.toSpliced(step as number, 1, child));
  return withField(parent, stringNode(step as string, pointer), child);
}
