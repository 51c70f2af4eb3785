// Turns "these operations instead of those" into text edits that work on the real tools, for every target.

import { targetsFor } from '../../../derive/targets.ts';
import { Stop } from '../../../failure.ts';
import { parsePointer, pointerTo } from '../../../patch/pointer.ts';
import type { Operation, OperationRun } from '../../../patch/records.ts';
import type { Resource } from '../../../resource/resource.ts';
import { addEntry, type Edit, insertItem, remove, renderYaml, replaceValue, setAt } from '../../../yaml/edit/index.ts';
import { sameValue } from '../../../yaml/equal.ts';
import { get, getIn, getKey, type ListNode, listNode, mapNode, NOWHERE, type Node } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import type { Candidate } from '../../finding.ts';
import type { AppliedOperation } from './applied.ts';
import { type JsonStep, operationList, operationsOf, tryOn, withoutExtension } from './json-step.ts';

/** The operations that a patch should have. Each keeps the `node` and `index` of the one whose place it takes. */
export type Plan = readonly Operation[];

export function planWith(step: JsonStep, original: Operation, changes: readonly Partial<Operation>[]): Plan {
  return operationsOf(step).flatMap((operation) =>
    operation.index === original.index ? changes.map((change) => ({ ...operation, ...change })) : operation,
  );
}

/** A fix that gives the patch these operations, as they are. */
export function proposePlan(title: string, step: JsonStep, plan: Plan): Candidate {
  return candidate(title, editsInPlace(step, plan));
}

/** A fix that puts these variants of an operation in its place. */
export function changed(
  title: string,
  { step, operation }: AppliedOperation,
  ...changes: Partial<Operation>[]
): Candidate {
  return proposePlan(title, step, planWith(step, operation, changes));
}

/**
 * A fix that does what the plan does with `createParent`, but without it. A parent is created only in the targets that
 * lack it, because adding an empty one to the others would erase what they have.
 */
export function proposeStockPlan(title: string, step: JsonStep, plan: Plan): Candidate[] {
  const groups = new Map<string, Group>();
  for (const resource of step.matched) {
    const outcome = tryOn(step, resource, plan);
    if (outcome instanceof Stop) return [];
    const operations = withoutExtension(outcome.runs.flatMap((run) => [...parentsMadeBy(run), run.operation]));
    const parents = outcome.runs.flatMap(parentsMadeBy);
    const key = JSON.stringify(parents.map(({ index, path }) => [index, path]));
    const group = groups.get(key) ?? { operations, parents, targets: [] };
    groups.set(key, group);
    group.targets.push({ resource, wanted: outcome.after });
  }
  const all = [...groups.values()];
  if (all.length <= 1) return [proposePlan(title, step, all[0]?.operations ?? withoutExtension(plan))];

  const stock = withoutExtension(plan);
  const edits = all.every((group) => worksWithParentsFirst(step, group, stock))
    ? [...all.flatMap((group) => entriesFor(step, group, group.parents)), ...editsInPlace(step, stock)]
    : [...all.flatMap((group) => entriesFor(step, group, group.operations)), remove(step.entry ?? operationList(step))];
  return entriesAround(step) ? [candidate(title, edits)] : [];
}

/** Targets that lack the same parents. */
interface Group {
  readonly operations: Plan;
  readonly parents: Plan;
  readonly targets: { readonly resource: Resource; readonly wanted: Node }[];
}

function parentsMadeBy(run: OperationRun): Operation[] {
  const { operation, createdParent, path } = run;
  if (!createdParent) return [];
  return path.slice(createdParent.length - 1, -1).map((_, depth) => {
    const parent = path.slice(0, createdParent.length + depth);
    const value = getIn(run.after, parent)?.kind === 'list' ? listNode([], NOWHERE) : mapNode([], [], NOWHERE);
    return { ...operation, path: pointerTo(parent), value };
  });
}

/** Not so where an earlier operation moves the items that a later one counts. */
function worksWithParentsFirst(step: JsonStep, { parents, targets }: Group, plan: Plan): boolean {
  return targets.every(({ resource, wanted }) => {
    const outcome = tryOn(step, resource, [...withoutExtension(parents), ...plan]);
    return !(outcome instanceof Stop) && sameValue(outcome.after, wanted);
  });
}

/** The kustomization's list that holds this patch's entry. */
export function entriesAround({ layer, via }: JsonStep): ListNode | undefined {
  const entries = get(layer.kustomization?.node, via);
  return entries?.kind === 'list' ? entries : undefined;
}

function entriesFor(step: JsonStep, { targets }: Group, operations: Plan): Edit[] {
  const entries = entriesAround(step);
  if (!entries || operations.length === 0) return [];
  const position = entries.items.findIndex(({ start }) => start === step.entry?.start);
  const patch = renderYaml(operations.map(fieldsOf)).trimEnd();
  const resources = targets.map(({ resource }) => resource);
  return targetsFor(resources, step.matched, step.target).map((target) =>
    insertItem(entries, position, { target, patch }),
  );
}

function fieldsOf({ op, from, path, value }: Operation): Record<string, unknown> {
  return { op, ...(from !== undefined && { from }), path, ...(value && { value }) };
}

/** An operation that stays is edited field by field, so that its comments stay too. */
function editsInPlace(step: JsonStep, plan: Plan): Edit[] {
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
  const extension = getKey(node, 'createParent');
  if (extension && original.createParent && !wanted.createParent) edits.push(remove(extension));
  return edits;
}

/** The pointer with one step changed. */
export function withStep(pointer: string, position: number, step: string | number): string {
  return pointerTo(parsePointer(pointer).with(position, String(step)));
}
