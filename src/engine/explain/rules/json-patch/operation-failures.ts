// A JSON patch that is not a list of well-formed operations.
import type { FailureOf } from '../../../failure.ts';
import { code, typeText } from '../../../words.ts';
import { remove, renameKey, replaceValue, setAt, wrapInList } from '../../../yaml/edit/index.ts';
import { entriesOf, get, type MapNode, textOf } from '../../../yaml/node.ts';
import { applyingAs, candidate } from '../../candidate.ts';
import type { Candidate, FailureRules, Finding } from '../../finding.ts';
import { nearMatches } from '../../shared/near.ts';

const OPS = ['add', 'remove', 'replace', 'move', 'copy', 'test'];

const OPS_BY_OTHER_NAMES = new Map([
  ...['append', 'insert', 'create', 'merge', 'put'].map((name) => [name, 'add'] as const),
  ...['update', 'set', 'change', 'patch'].map((name) => [name, 'replace'] as const),
  ...['delete', 'del', 'rm'].map((name) => [name, 'remove'] as const),
  ['rename', 'move'],
]);

const FORM = 'A JSON patch is a list of operations, each a map with `op`, `path` and usually `value`.';

type OperationFailure = FailureOf<
  | 'json-patch-not-list'
  | 'json-operation-not-map'
  | 'json-unknown-op'
  | 'json-pointer-unreadable'
  | 'json-root-not-container'
  | 'json-operation-crashes'
  | 'patched-resource-not-map'
>;

export const OPERATION_FAILURES: FailureRules<OperationFailure> = {
  'json-patch-not-list'({ at, found }, { tool }) {
    const isOperation = get(found, 'op') !== undefined;
    const otherTypes = [applyingAs('strategic'), applyingAs('merge')];
    return [
      {
        code: 'patch-type-mismatch',
        severity: 'error',
        message: isOperation
          ? 'This is one operation, with no list around it'
          : `This patch is ${typeText(found)}, but it is applied as a JSON patch`,
        at: found.kind === 'map' ? (found.keys[0] ?? at) : at,
        label: 'not a list',
        why: FORM,
        candidates: () =>
          isOperation
            ? [candidate('Put the operation in a list', wrapInList(found))]
            : tool === 'kubectl'
              ? otherTypes
              : [],
      },
    ];
  },

  'json-operation-not-map': ({ at, found }) =>
    badOperation(at, `An operation of this JSON patch is ${typeText(found)}`, 'not a map', FORM),

  'json-unknown-op'({ at, operation: { node } }) {
    const op = get(node, 'op');
    if (!op) return badOperation(at, 'This operation has no `op`', 'needs an `op`', FORM, () => supplied(node, 'op'));
    const name = textOf(op);
    const meant = [OPS_BY_OTHER_NAMES.get(name.toLowerCase()) ?? [], nearMatches(name, OPS)].flat();
    return badOperation(
      at,
      `${code(name)} is not a JSON patch operation`,
      'unknown operation',
      `The operations are ${OPS.map(code).join(', ')}, in lower case.`,
      () => meant.map((other) => candidate(`Use ${code(other)}`, replaceValue(op, other))),
    );
  },

  'json-pointer-unreadable': ({ at, operation: { op, node }, pointer, found }) =>
    badOperation(
      at,
      found
        ? `The ${code(pointer)} of this ${code(op)} is ${typeText(found)}`
        : `This ${code(op)} has no ${code(pointer)}`,
      found ? 'not a string' : `needs ${code(pointer)}`,
      `${code(pointer)} is a string that says where, such as \`/spec/replicas\`.`,
      () => supplied(node, pointer),
    ),

  'json-root-not-container': ({ at }) => replacesResource(at, 'a single value'),

  'patched-resource-not-map': ({ at, after }) => replacesResource(at, typeText(after)),

  'json-operation-crashes': ({ at, cause, operation }) =>
    badOperation(
      at,
      cause === 'no-value'
        ? `This ${code(operation.op)} has no \`value\``
        : 'This `test` compares lists that hold null',
      cause === 'no-value' ? 'needs `value`' : 'crashes the real tool',
      'The real tool crashes on this operation, with a stack trace in place of a message.',
      () => [...supplied(operation.node, 'value'), candidate('Drop the operation', remove(operation.node))],
    ),
};

function badOperation(
  at: Finding['at'],
  message: string,
  label: string,
  why: string,
  candidates?: () => Candidate[],
): Finding[] {
  return [{ code: 'json-bad-operation', severity: 'error', message, at, label, why, candidates }];
}

function replacesResource(at: Finding['at'], what: string): Finding[] {
  const why = 'The empty path is the whole resource, and a resource is a map.';
  return badOperation(at, `This patch replaces the whole resource with ${what}`, 'not a map', why);
}

/** Ways to give an operation a field that it lacks: usually it is there under another spelling. */
export function supplied(operation: MapNode, field: string): Candidate[] {
  const isMeant = (key: string): boolean => key.toLowerCase().startsWith(field) || nearMatches(key, [field]).length > 0;
  const renames = entriesOf(operation)
    .filter(([{ text }]) => text !== field && isMeant(text))
    .map(([key]) => candidate(`Rename ${code(key.text)} to ${code(field)}`, renameKey(key, field)));
  const value = get(operation, 'value');
  const canBeAdd = field === 'op' && value && get(operation, 'path');
  return canBeAdd ? [...renames, candidate('Make it an `add`', setAt(operation, ['op'], 'add'))] : renames;
}
