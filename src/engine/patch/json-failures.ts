import type { Messages } from '../failure.ts';
import { goJsonType, goQuote } from '../go-format.ts';
import type { Node, Path, Span } from '../yaml/node.ts';
import { parsePointer } from './pointer.ts';
import type { Operation, OperationRun } from './records.ts';

export type PointerField = 'path' | 'from';

export interface FailedOperation {
  readonly at: Span;
  readonly operation: Operation;
  /** The document after the operations before this one. */
  readonly document: Node;
  readonly runs: readonly OperationRun[];
}

/** `at` is the first step of the pointer that cannot be followed. */
export interface FailedPointer extends FailedOperation {
  readonly pointer: PointerField;
  /** The part of the pointer that exists. Its length is the index of the step that failed. */
  readonly existing: Path;
  /** The value at `existing`. */
  readonly found: Node;
}

export type JsonPatchFailure =
  | { kind: 'json-patch-not-list'; at: Span; found: Node }
  | { kind: 'json-operation-not-map'; at: Span; found: Node }
  | ({ kind: 'json-unknown-op' } & FailedOperation)
  /** The operation's `path` or `from` is absent, null or not a string. `found` is set only in the last case. */
  | ({ kind: 'json-pointer-unreadable'; pointer: PointerField; found?: Node } & FailedOperation)
  /** A step before the last does not exist, or the pointer has no slash at all. */
  | ({ kind: 'json-parent-missing' } & FailedPointer)
  /** The next three are about the last step: a missing key, a list index that is not a number, and one out of range. */
  | ({ kind: 'json-key-absent' } & FailedPointer)
  | ({ kind: 'json-index-not-number' } & FailedPointer)
  | ({ kind: 'json-index-out-of-range' } & FailedPointer)
  /** `actual` is missing where the map has no such key. */
  | ({ kind: 'json-test-failed'; path: Path; actual?: Node } & FailedOperation)
  | ({ kind: 'json-root-not-container' } & FailedOperation)
  /** The real tool dereferences a nil pointer here. */
  | ({ kind: 'json-operation-crashes'; cause: 'no-value' | 'null-in-list' } & FailedOperation);

export const JSON_PATCH_MESSAGES: Messages<JsonPatchFailure> = {
  'json-patch-not-list': ({ found }) => cannotUnmarshal(found, 'jsonpatch.Patch'),
  'json-operation-not-map': ({ found }) => cannotUnmarshal(found, 'jsonpatch.Operation'),
  'json-unknown-op': ({ operation }) => `Unexpected kind: ${operation.op}`,
  'json-pointer-unreadable': ({ operation: { op }, pointer, found }) => {
    const lead = `${op} operation failed to decode ${pointer}`;
    if (pointer === 'path' && ['add', 'remove', 'copy'].includes(op)) return `${lead}: missing value`;
    if (found) return `${lead}: ${cannotUnmarshal(found, 'string')}`;
    return `${lead}: operation${pointer === 'from' ? ',' : ''} missing ${pointer} field: missing value`;
  },
  'json-parent-missing': ({ operation, pointer }) => {
    const { op, path, from } = operation;
    const lead = `${op} operation does not apply`;
    if (op === 'add' || op === 'remove') return `${lead}: doc is missing path: "${path}": missing value`;
    if (op === 'replace') return `${lead}: doc is missing path: ${path}: missing value`;
    if (op === 'test') return `${lead}: is missing path: ${path}: missing value`;
    return `${lead}: doc is missing ${pointer === 'from' ? `from path: ${from}` : `destination path: ${path}`}: missing value`;
  },
  'json-key-absent': (failure) =>
    atLastStep(failure, `Unable to remove nonexistent key: ${lastStep(failure)}: missing value`),
  'json-index-not-number': (failure) => {
    const step = lastStep(failure);
    const cause = `strconv.Atoi: parsing ${goQuote(step)}: ${/^[+-]?\d+$/.test(step) ? 'value out of range' : 'invalid syntax'}`;
    const inserts = failure.pointer === 'path' && ['add', 'move', 'copy'].includes(failure.operation.op);
    return atLastStep(failure, inserts ? `value was not a proper array index: '${step}': ${cause}` : cause);
  },
  'json-index-out-of-range': (failure) =>
    atLastStep(failure, `Unable to access invalid index: ${BigInt(lastStep(failure))}: invalid index referenced`),
  'json-test-failed': ({ operation }) => `testing value ${operation.path} failed: test failed`,
  'json-root-not-container': () => 'replace operation value must be object or array: %!w(<nil>)',
  'json-operation-crashes': () => 'runtime error: invalid memory address or nil pointer dereference',
};

function cannotUnmarshal(found: Node, type: string): string {
  return `json: cannot unmarshal ${goJsonType(found)} into Go value of type ${type}`;
}

function lastStep({ operation, pointer }: FailedPointer): string {
  return parsePointer(operation[pointer] ?? '').at(-1) ?? '';
}

function atLastStep(failure: FailedPointer, cause: string): string {
  const { op, path, from } = failure.operation;
  const isSource = failure.pointer === 'from';
  if (op === 'replace') return `replace operation does not apply: doc is missing key: ${path}: missing value`;
  if (op !== 'copy') return `error in ${op} for path: '${isSource ? lastStep(failure) : path}': ${cause}`;
  return isSource ? `error in copy for from: '${from}': ${cause}` : `error while adding value during copy: ${cause}`;
}
