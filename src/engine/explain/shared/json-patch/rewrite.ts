// Turns "these operations instead of those" into text edits.

import { withFix } from '../../../input.ts';
import { parsePointer, pointerTo } from '../../../patch/pointer.ts';
import type { Operation } from '../../../patch/records.ts';
import { addEntry, type Edit, insertItem, remove, replaceValue, setAt } from '../../../yaml/edit/index.ts';
import { entriesOf, getKey, type Path } from '../../../yaml/node.ts';
import { type Candidate, candidate, type RuleContext } from '../../finding.ts';
import { type AppliedOperation, type JsonStep, operationList, operationsOf } from './json-step.ts';

/** The operations that a patch should have. Each keeps the `node` and `index` of the one whose place it takes. */
export type Plan = readonly Operation[];

export function planWith(step: JsonStep, original: Operation, changes: readonly Partial<Operation>[]): Plan {
  return operationsOf(step).flatMap((operation) =>
    operation.index === original.index ? changes.map((change) => ({ ...operation, ...change })) : operation,
  );
}

/** Gives the patch these operations, as they are. */
export function rewriting(title: string, step: JsonStep, plan: Plan): Candidate {
  return candidate(title, editsInPlace(step, plan));
}

/** Puts these variants of an operation in its place. */
export function changing(
  title: string,
  { step, operation }: { step: JsonStep; operation: Operation },
  ...changes: Partial<Operation>[]
): Candidate {
  return rewriting(title, step, planWith(step, operation, changes));
}

/** Sets each key of the operation's value on the map at `map`, with an operation of its own. */
export function keyByKey(title: string, applied: AppliedOperation, map: Path): Candidate[] {
  const changes = entriesOf(applied.operation.value).map(([{ text }, value]) => ({
    path: pointerTo([...map, text]),
    value,
  }));
  return changes.length > 0 ? [changing(title, applied, ...changes)] : [];
}

/** Accepts `other` only if it builds, and prints what `model` prints. */
export function printingAs(model: Candidate, other: Candidate, { trace, rerun }: RuleContext): Candidate {
  return {
    ...other,
    accepts: ({ exit, stdout }) => exit === 0 && stdout === rerun(withFix(trace.input, model)).stdout,
  };
}

export function fieldsOf({ op, from, path, value }: Operation): Record<string, unknown> {
  return { op, ...(from !== undefined && { from }), path, ...(value && { value }) };
}

/** The edits that give the patch these operations. One that stays is edited field by field, to keep its comments. */
export function editsInPlace(step: JsonStep, plan: Plan): Edit[] {
  const list = operationList(step);
  const byIndex = operationsOf(step).map((): Operation[] => []);
  for (const operation of plan) byIndex[operation.index]?.push(operation);
  return operationsOf(step).flatMap((original) => {
    const planned = byIndex[original.index] ?? [];
    const last = planned.pop();
    if (!last) return remove(original.node);
    const inserted = planned.map((operation) => insertItem(list, original.index, fieldsOf(operation)));
    return [...inserted, ...fieldEdits(original, last)];
  });
}

function fieldEdits(original: Operation, wanted: Operation): Edit[] {
  const { node } = original;
  const changed = (['op', 'from', 'path'] as const).filter((field) => wanted[field] !== original[field]);
  const edits = changed.map((field) => setAt(node, [field], wanted[field]));
  if (wanted.value && wanted.value !== original.value) {
    edits.push(original.value ? replaceValue(original.value, wanted.value) : addEntry(node, 'value', wanted.value));
  }
  if (original.value && !wanted.value) edits.push(remove(original.value));
  const extension = getKey(node, 'createParent');
  if (extension && original.createParent && !wanted.createParent) edits.push(remove(extension));
  return edits;
}

/** The pointer with one step changed. */
export function withStep(pointer: string, position: number, step: string | number): string {
  return pointerTo(parsePointer(pointer).with(position, String(step)));
}
