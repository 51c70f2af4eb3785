// Operations that the real tools apply without a word, though they go astray or strict RFC 6902 refuses them.
import { parsePointer, pointerTo } from '../../../patch/pointer.ts';
import { nameOf } from '../../../resource/identity.ts';
import type { Trace } from '../../../trace/trace.ts';
import { code } from '../../../words.ts';
import { entriesOf, get, getIn, itemsOf } from '../../../yaml/node.ts';
import type { Finding } from '../../finding.ts';
import { type Application, type AppliedOperation, appliedOperations } from '../../shared/json-patch/applied.ts';
import { changed } from '../../shared/json-patch/rewrite.ts';
import { itemText, placeText } from '../../shared/wording.ts';
import { spanOfLastStep, whatIsThere } from './excerpts.ts';
import { proposeUnshifted, SHIFT_RULE, shiftedRemovals } from './index-shift.ts';
import { supplied } from './operation-failures.ts';
import { guessesFor, isKnownField } from './pointer-guesses.ts';
import { misreadingOf } from './pointer-syntax.ts';
import { dashInMap, insertsFragment, leavesOnlyFlag, removesByValue } from './whole-items.ts';

type Check = (applied: AppliedOperation, application: Application) => Finding | undefined;

/** An operation gets the first of these that any target shows, and no more. */
const CHECKS: readonly Check[] = [
  strayPointer,
  dashInMap,
  insertsFragment,
  removesByValue,
  leavesOnlyFlag,
  noValue,
  replaceAdds,
  listAsItem,
  shiftedRemove,
  copiesNothing,
  oddIndex,
];

const STRICT = 'Strict RFC 6902 refuses this, so other JSON patch libraries will.';

export function jsonMisfires(trace: Trace): Finding[] {
  return appliedOperations(trace).flatMap((applied) => {
    for (const check of CHECKS) {
      for (const application of applied.applications) {
        const finding = check(applied, application);
        if (finding) return finding;
      }
    }
    return [];
  });
}

/** Whether the operation made a key that was not there. */
function createsKey({ run: { operation, replaced, path } }: Application): boolean {
  return ['add', 'replace'].includes(operation.op) && typeof path.at(-1) === 'string' && !replaced;
}

const ORDINARY_POINTER = /^(\/(?:[\w~-]*\w|-))+$/;

function strayPointer(applied: AppliedOperation, application: Application): Finding | undefined {
  const { operation } = applied;
  const isNew = createsKey(application);
  if (ORDINARY_POINTER.test(operation.path) || (!isNew && /^(?:\/|$)/.test(operation.path))) return undefined;
  const { resource, run } = application;
  const misreading = misreadingOf(operation.path, run.before);
  if (!misreading) return undefined;
  const [path] = misreading.pointers;
  // `/containers/0/` with a map was meant to put that map's keys into the container.
  const keys = run.path.at(-1) === '' ? entriesOf(operation.value) : [];
  const intoParent = keys.map(([key, value]) => ({ path: path + pointerTo([key.text]), value }));
  return {
    code: misreading.code,
    severity: 'warning',
    message: `The path ${misreading.fault}, so ${isNew ? `${nameOf(resource.node)} gets a new key ${placeText(run.path)}` : `it is read as ${code(pointerTo(run.path))}`}`,
    at: get(operation.node, 'path') ?? operation.node,
    label: `read as ${code(pointerTo(run.path))}`,
    why: misreading.why,
    candidates() {
      if (intoParent.length > 0) return [changed('Name the key in the path', applied, ...intoParent)];
      const paths = [...(isNew ? [] : [pointerTo(run.path)]), ...(path ? [path] : [])];
      return paths.map((other) => changed(`Write the path as ${code(other)}`, applied, { path: other }));
    },
  };
}

function noValue({ operation }: AppliedOperation, { run }: Application): Finding | undefined {
  if (operation.value || !['add', 'replace', 'test'].includes(operation.op)) return undefined;
  return {
    code: 'json-bad-operation',
    severity: 'warning',
    message: `This ${code(operation.op)} has no \`value\`, so it uses null for ${placeText(run.path)}`,
    at: get(operation.node, 'op') ?? operation.node,
    label: 'needs `value`',
    why: 'The real tools take a missing `value` for null, and ignore keys that they do not know.',
    notes: [STRICT],
    candidates: () => supplied(operation.node, 'value'),
  };
}

function replaceAdds(applied: AppliedOperation, application: Application): Finding | undefined {
  const { operation } = applied;
  if (operation.op !== 'replace' || !createsKey(application)) return undefined;
  const { resource, run } = application;
  const parent = run.path.slice(0, -1);
  const isKnown = isKnownField(run.before, parent, String(run.path.at(-1)));
  // Where no schema vouches for a guess, only a slip in spelling is evidence enough.
  const guesses = guessesFor(operation.path, run.before, parent).filter(
    ({ pointer }) => isKnown === false || (!isKnown && parsePointer(pointer).length === run.path.length),
  );
  const isAstray = guesses.length > 0 || isKnown === false;
  return {
    code: isAstray ? 'json-key-missing' : 'json-lenient',
    severity: isAstray ? 'warning' : 'note',
    message: `${nameOf(resource.node)} has no ${placeText(run.path)} to replace, so the key is added`,
    at: spanOfLastStep(operation),
    label: 'missing',
    why: 'In kustomize and kubectl, `replace` on a missing key adds it where you might expect a failure.',
    related: [whatIsThere(run.before, parent)],
    notes: [STRICT],
    candidates: () => [
      ...guesses.map(({ title, pointer }) => changed(title, applied, { path: pointer })),
      ...(isKnown === false ? [] : [changed('Say `add`, which gives the same output', applied, { op: 'add' })]),
    ],
  };
}

function listAsItem(applied: AppliedOperation, { resource, run }: Application): Finding | undefined {
  const { operation } = applied;
  const { value } = operation;
  if (operation.op !== 'add' || value?.kind !== 'list' || typeof run.path.at(-1) !== 'number') return undefined;
  const list = run.path.slice(0, -1);
  const [sibling] = itemsOf(getIn(run.before, list));
  if (!sibling || sibling.kind === 'list') return undefined;
  const items = operation.path.endsWith('/-') ? value.items : value.items.toReversed();
  return {
    code: 'json-list-nested',
    severity: 'warning',
    message: `This \`add\` puts a list inside ${placeText(list)} of ${nameOf(resource.node)}`,
    at: value,
    label: 'becomes one item',
    why: 'At a position, or at `-`, the value is inserted as a single item. It is not spread.',
    candidates: () => [changed('Add the items one by one', applied, ...items.map((item) => ({ value: item })))],
  };
}

function shiftedRemove(
  { step, operation }: AppliedOperation,
  { resource, run, runs }: Application,
): Finding | undefined {
  const position = run.path.at(-1);
  if (operation.op !== 'remove' || typeof position !== 'number') return undefined;
  const list = run.path.slice(0, -1);
  const removed = run.replaced;
  const isGuarded = runs[operation.index - 1]?.operation.op === 'test';
  if (!removed || isGuarded || !shiftedRemovals(runs).has(run)) return undefined;
  return {
    code: 'json-index-shifted',
    severity: 'warning',
    message: `Position ${position} of ${placeText(list)} is ${itemText(removed)} by now, so ${nameOf(resource.node)} loses that`,
    at: spanOfLastStep(operation),
    label: 'moved by an earlier `remove`',
    why: SHIFT_RULE,
    notes: ['Removing from the end first keeps every position as the resource has it.'],
    candidates: () => [proposeUnshifted(step, list)],
  };
}

function copiesNothing({ operation }: AppliedOperation, { resource, run }: Application): Finding | undefined {
  if (operation.op !== 'copy') return undefined;
  const from = parsePointer(operation.from ?? '').map((step) => (/^\d+$/.test(step) ? Number(step) : step));
  const parent = getIn(run.before, from.slice(0, -1));
  if (parent?.kind !== 'map' || get(parent, String(from.at(-1)))) return undefined;
  return {
    code: 'json-key-missing',
    severity: 'warning',
    message: `${nameOf(resource.node)} has no ${placeText(from)} to copy, so ${placeText(run.path)} becomes null`,
    at: get(operation.node, 'from') ?? operation.node,
    label: 'missing',
    why: 'In kustomize and kubectl, `copy` from a missing key copies null where you might expect a failure.',
    notes: [STRICT],
  };
}

function oddIndex(applied: AppliedOperation, { run }: Application): Finding | undefined {
  const { operation } = applied;
  if (!/\/([+-]\d|0\d)/.test(operation.path)) return undefined;
  const steps = parsePointer(operation.path);
  const odd = steps.find((step, depth) => step !== '-' && step !== String(run.path[depth]));
  if (odd === undefined) return undefined;
  return {
    code: 'json-lenient',
    severity: 'note',
    message: `The position ${code(odd)} works only in lenient tools`,
    at: get(operation.node, 'path') ?? operation.node,
    label: `read as ${code(pointerTo(run.path))}`,
    why: 'kustomize and kubectl count a negative position from the end, and allow a sign or leading zeros.',
    notes: [STRICT],
  };
}
