// A `remove` that counts positions as they were before an earlier one.

import { memoize } from '../../../memoize.ts';
import { parsePointer, pointerTo } from '../../../patch/pointer.ts';
import type { Path } from '../../../yaml/node.ts';
import { CONTAINER, type Entry, jsonPatch, operation } from '../../entry.ts';
import { type Candidate, candidate, warning } from '../../finding.ts';
import { cutItem, insertItem } from '../../shared/edits.ts';
import {
  type JsonStep,
  type Operation,
  type OperationRule,
  type OperationRun,
  operationList,
  operationsOf,
} from '../../shared/json-patch/json-step.ts';
import { itemText, nameOf, placeText } from '../../shared/wording.ts';
import { spanOfLastStep } from './excerpts.ts';

export const JSON_INDEX_SHIFTED: Entry = {
  code: 'json-index-shifted',
  title: 'An earlier remove moved the item',
  explanation:
    'Each operation sees the list as the one before it left it, so the second of two removals takes out another item than the one you counted. Remove from the end first.',
  example: () => jsonPatch(operation('remove', `${CONTAINER}/args/0`) + operation('remove', `${CONTAINER}/args/1`)),
};

export const SHIFT_RULE = 'Each operation sees what the ones before it left, so a `remove` moves every later item up.';

export const shiftedRemove: OperationRule = ({ step, operation, resource, run, runs }) => {
  const position = run.path.at(-1);
  if (operation.op !== 'remove' || typeof position !== 'number') return [];
  const list = run.path.slice(0, -1);
  const removed = run.replaced;
  const isGuarded = runs[operation.index - 1]?.operation.op === 'test';
  if (!removed || isGuarded || !shiftedRemovals(runs).has(run)) return [];
  return warning('json-index-shifted', {
    message: `Position ${position} of ${placeText(list)} is ${itemText(removed)} by now, so ${nameOf(resource.node)} loses that`,
    at: spanOfLastStep(operation),
    label: 'moved by an earlier `remove`',
    why: SHIFT_RULE,
    notes: 'Removing from the end first keeps every position as the resource has it.',
    candidates: () => unshifting(step, list),
  });
};

/** The runs that remove a list item from behind one that an earlier run removed. */
const shiftedRemovals = memoize((runs: readonly OperationRun[]): ReadonlySet<OperationRun> => {
  const lowest = new Map<string, number>();
  const shifted = new Set<OperationRun>();
  for (const run of runs) {
    const position = run.path.at(-1);
    if (run.operation.op !== 'remove' || typeof position !== 'number') continue;
    const list = pointerTo(run.path.slice(0, -1));
    if ((lowest.get(list) ?? position) < position) shifted.add(run);
    else lowest.set(list, position);
  }
  return shifted;
});

/** Moves the removals from one list behind the other operations on it, last position first, so that none shifts another. */
export function unshifting(step: JsonStep, list: Path): Candidate {
  const onList = operationsOf(step).filter(({ path }) => path.startsWith(`${pointerTo(list)}/`));
  const positionOf = ({ op, path }: Operation): number =>
    op === 'remove' ? Number(parsePointer(path).slice(list.length).join('/')) : Number.NaN;
  const last = onList.at(-1);
  const removals = onList
    .filter((one) => one !== last && positionOf(one) >= 0)
    .sort((a, b) => positionOf(b) - positionOf(a));
  const edits = removals.flatMap((removal) => {
    const to = (last as Operation).index + (positionOf(removal) > positionOf(last as Operation) ? 0 : 1);
    const { edit, value } = cutItem(removal.node);
    return [edit, insertItem(operationList(step), to, value)];
  });
  return candidate('Remove from the end first, so that no position moves', edits);
}
