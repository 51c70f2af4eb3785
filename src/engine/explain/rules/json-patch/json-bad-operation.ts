// An operation that is unknown, lacks a field, or has one that does nothing.

import type { FailureOf } from '../../../failure.ts';
import { nameOf } from '../../../resource/identity.ts';
import { code, counted, listed, typeText } from '../../../words.ts';
import { remove, renameKey, replaceValue, setAt } from '../../../yaml/edit/index.ts';
import { sameValue } from '../../../yaml/equal.ts';
import { entriesOf, get, itemsOf, type MapNode, type Node, textOf } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import type { Entry } from '../../entry.ts';
import { CONTAINER, jsonPatch, operation, REJECTED } from '../../examples.ts';
import type { Candidate, FailureRules, Finding } from '../../finding.ts';
import type { OperationRule } from '../../shared/json-patch/applied.ts';
import { changing } from '../../shared/json-patch/rewrite.ts';
import { nearMatches } from '../../shared/near.ts';
import { itemText, placeText } from '../../shared/wording.ts';
import { spanOfField } from './excerpts.ts';

export const JSON_BAD_OPERATION: readonly Entry[] = [
  {
    code: 'json-bad-operation',
    title: 'An operation is incomplete or unknown',
    explanation:
      'Each operation has an `op` (`add`, `remove`, `replace`, `move`, `copy` or `test`, in lower case) and a `path`. `move` and `copy` need `from`. A missing `value` is taken for null.',
    messages: {
      kustomize: [
        'Unexpected kind: …',
        'operation failed to decode',
        'into Go value of type jsonpatch.Operation',
        'replace operation value must be object or array',
        'invalid memory address or nil pointer dereference',
        'into Go value of type map[string]interface {}',
      ],
      server: REJECTED,
    },
    example: () => jsonPatch(operation('delete', `${CONTAINER}/args`)),
  },
];

const OPS = ['add', 'remove', 'replace', 'move', 'copy', 'test'];

const OPS_BY_OTHER_NAMES = new Map([
  ...['append', 'insert', 'create', 'merge', 'put'].map((name) => [name, 'add'] as const),
  ...['update', 'set', 'change', 'patch'].map((name) => [name, 'replace'] as const),
  ...['delete', 'del', 'rm'].map((name) => [name, 'remove'] as const),
  ['rename', 'move'],
]);

export const FORM = 'A JSON patch is a list of operations, each a map with `op`, `path` and usually `value`.';

type OperationFailure = FailureOf<
  | 'json-operation-not-map'
  | 'json-unknown-op'
  | 'json-pointer-unreadable'
  | 'json-root-not-container'
  | 'json-operation-crashes'
  | 'patched-resource-not-map'
>;

export const OPERATION_FAILURES: FailureRules<OperationFailure> = {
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
function supplied(operation: MapNode, field: string): Candidate[] {
  const isMeant = (key: string): boolean => key.toLowerCase().startsWith(field) || nearMatches(key, [field]).length > 0;
  const renames = entriesOf(operation)
    .filter(([{ text }]) => text !== field && isMeant(text))
    .map(([key]) => candidate(`Rename ${code(key.text)} to ${code(field)}`, renameKey(key, field)));
  const value = get(operation, 'value');
  const canBeAdd = field === 'op' && value && get(operation, 'path');
  return canBeAdd ? [...renames, candidate('Make it an `add`', setAt(operation, ['op'], 'add'))] : renames;
}

export const noValue: OperationRule = ({ operation, run }) => {
  if (operation.value || !['add', 'replace', 'test'].includes(operation.op)) return undefined;
  return {
    code: 'json-bad-operation',
    severity: 'warning',
    message: `This ${code(operation.op)} has no \`value\`, so it uses null for ${placeText(run.path)}`,
    at: spanOfField(operation, 'op'),
    label: 'needs `value`',
    why: 'The real tools take a missing `value` for null, and ignore keys that they do not know.',
    candidates: () => supplied(operation.node, 'value'),
  };
};

export const removesByValue: OperationRule = (applied) => {
  const { operation, resource, run } = applied;
  const { op, value, path } = operation;
  const { replaced } = run;
  if (op !== 'remove' || !value || replaced?.kind !== 'list') return undefined;
  const isLike = (item: Node, wanted: Node): boolean =>
    wanted.kind === 'map'
      ? entriesOf(wanted).every(([key, field]) => sameValue(get(item, key.text) ?? item, field))
      : textOf(get(item, 'name') ?? item) === textOf(wanted);
  const wanted = value.kind === 'list' ? itemsOf(value) : [value];
  const positions = replaced.items.flatMap((item, at) => (wanted.some((one) => isLike(item, one)) ? at : []));
  const others = replaced.items.length - positions.length;
  if (positions.length === 0 || others === 0) return undefined;
  return {
    code: 'json-bad-operation',
    severity: 'warning',
    message: `This removes all of ${placeText(run.path)} from ${nameOf(resource.node)}, with ${counted(others, 'other item')}`,
    at: spanOfField(operation, 'path'),
    label: 'names the whole list',
    why: '`remove` goes by its path alone. To remove one item, the path ends with its position.',
    related: [{ at: value, label: 'ignored' }],
    candidates() {
      const title = `Remove only ${listed(positions.map((at) => itemText(replaced.items[at] as Node)))}`;
      const removals = positions.toReversed().map((at) => ({ path: `${path}/${at}`, value: undefined }));
      return applied.applications.length > 1 ? [] : [changing(title, applied, ...removals)];
    },
  };
};
