import { memoize } from '../../../memoize.ts';
import { parsePointer, pointerTo } from '../../../patch/pointer.ts';
import type { Operation, OperationRun } from '../../../patch/records.ts';
import type { Path } from '../../../yaml/node.ts';
import type { Candidate } from '../../finding.ts';
import { type JsonStep, operationsOf } from '../../shared/json-patch/json-step.ts';
import { proposePlan, withStep } from '../../shared/json-patch/rewrite.ts';

export const SHIFT_RULE = 'Each operation sees what the ones before it left, so a `remove` moves every later item up.';

/** The positions that these runs removed from the list at `list`. */
export function removalsFrom(list: Path, runs: readonly OperationRun[]): number[] {
  const pointer = pointerTo(list);
  return runs
    .filter(({ operation, path }) => operation.op === 'remove' && pointerTo(path.slice(0, -1)) === pointer)
    .map(({ path }) => Number(path.at(-1)));
}

/** The runs that remove a list item from behind one that an earlier run removed. */
export const shiftedRemovals = memoize((runs: readonly OperationRun[]): ReadonlySet<OperationRun> => {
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

/** Rewrites the positions in one list as if each had been counted before any was removed. */
export function proposeUnshifted(step: JsonStep, list: Path): Candidate {
  const removed: number[] = [];
  const plan = operationsOf(step).map((operation): Operation => {
    const steps = parsePointer(operation.path);
    const written = steps[list.length] ?? '';
    if (pointerTo(steps.slice(0, list.length)) !== pointerTo(list) || !/^\d+$/.test(written)) return operation;
    const position = Number(written);
    const shift = removed.filter((earlier) => earlier < position).length;
    if (operation.op === 'remove' && steps.length === list.length + 1) removed.push(position);
    return { ...operation, path: withStep(operation.path, list.length, position - shift) };
  });
  return proposePlan('Count the positions as they are after each `remove`', step, plan);
}
