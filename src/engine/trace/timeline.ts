// The timeline of a run: its steps, and the operations of its JSON patches.
import { memoize } from '../memoize.ts';
import type { FailedOperation } from '../patch/json-failures.ts';
import type { Operation } from '../patch/records.ts';
import type { Resource } from '../resource/resource.ts';
import { sameValue } from '../yaml/equal.ts';
import type { Node } from '../yaml/node.ts';
import { printable } from './printable.ts';
import {
  changesByLineage,
  failedStep,
  lineageOf,
  type PlacedStep,
  resourcesAfter,
  resourcesBefore,
  stepsOf,
} from './steps.ts';
import type { Change, Trace } from './trace.ts';

/** A step, or one operation of its JSON patch. */
export interface TimelinePoint {
  /** Stays the same through edits that leave the step in its layer. */
  readonly key: string;
  readonly placed: PlacedStep;
  readonly operation?: Operation;
  readonly failed: boolean;
}

/** In the order of execution. A JSON patch of several operations is followed by each of them. */
export const pointsOf = memoize((trace: Trace): readonly TimelinePoint[] => {
  const seen = new Map<string, number>();
  return stepsOf(trace).flatMap((placed) => {
    const name = `${placed.layers.at(-1)?.dir}\n${placed.step.title}`;
    const count = (seen.get(name) ?? 0) + 1;
    seen.set(name, count);
    const whole = { key: `${name}\n${count}`, placed, failed: placed.step.failed === true };
    const failure = failedOperation(trace, placed);
    const runs = placed.step.changes[0]?.operations ?? failure?.runs ?? [];
    const operations = runs.map(({ operation }) => operation);
    if (failure && operations.length === failure.operation.index) operations.push(failure.operation);
    if (operations.length < 2) return [whole];
    const parts = operations.map((operation) => ({
      key: `${whole.key}\n${operation.index}`,
      placed,
      operation,
      failed: operation.index === failure?.operation.index,
    }));
    return [whole, ...parts];
  });
});

/** The points that were applied to one resource, whether or not they changed it, and the one that failed. */
export function pointsOfResource(trace: Trace, lineage: string): TimelinePoint[] {
  const steps = new Set(
    changesByLineage(trace)
      .get(lineage)
      ?.map(({ placed }) => placed),
  );
  const failed = failedStep(trace);
  const meantFor = failed?.step.patch?.matched.some((resource) => resource.lineage === lineage);
  if (failed && meantFor !== false) steps.add(failed);
  return pointsOf(trace).filter(({ placed }) => steps.has(placed));
}

function failedOperation({ stop }: Trace, { step }: PlacedStep): FailedOperation | undefined {
  return step.failed && stop && 'runs' in stop.failure ? stop.failure : undefined;
}

/** The changes made at a point. A resource that it failed on comes first, as the failing operation saw it. */
export function changesAt(trace: Trace, { placed, operation }: TimelinePoint): Change[] {
  const changes = [...(placed.step.failed ? interrupted(trace, placed) : []), ...placed.step.changes];
  if (!operation) return merged(changes);
  return changes.flatMap(({ before, after, operations = [] }) => {
    const run = operations[operation.index];
    if (!before || operation.index > operations.length) return [];
    if (!run) return [{ before: after, after }];
    return [{ before: version(before, run.before), after: version(before, run.after), operations: [run] }];
  });
}

function interrupted(trace: Trace, placed: PlacedStep): Change[] {
  const { patch, changes } = placed.step;
  const done = new Set(changes.map(lineageOf));
  const left = (patch?.matched.length ? patch.matched : resourcesBefore(trace, placed)).filter(
    ({ lineage }) => !done.has(lineage),
  );
  const failure = failedOperation(trace, placed);
  const [first] = left;
  if (!failure || !first) return left.map((resource) => ({ before: resource, after: resource }));
  return [{ before: first, after: version(first, failure.document), operations: failure.runs }];
}

/** Between two operations the document may be a list. Then the resource is shown as it was before the patch. */
function version(resource: Resource, node: Node): Resource {
  return node.kind === 'map' ? { ...resource, node } : resource;
}

/** Combines the changes that a step made to the same resource. */
function merged(changes: readonly Change[]): Change[] {
  const byLineage = new Map<string, Change>();
  for (const change of changes) {
    const first = byLineage.get(lineageOf(change));
    const lists = [...(first?.lists ?? []), ...(change.lists ?? [])];
    byLineage.set(lineageOf(change), first ? { ...change, before: first.before, lists } : change);
  }
  return [...byLineage.values()].filter(({ before, after }) => before ?? after);
}

/** All the resources of a point's layer, just after that point. */
export function resourcesAt(trace: Trace, point: TimelinePoint): Resource[] {
  const all = point.operation ? resourcesBefore(trace, point.placed) : resourcesAfter(trace, point.placed);
  const latest = new Map(changesAt(trace, point).map((change) => [lineageOf(change), change.after]));
  return all.map((resource) => latest.get(resource.lineage) ?? resource);
}

/** Whether a change affects the printed resource. One to kustomize's bookkeeping annotations does not. */
export const isVisible = memoize(
  ({ before, after }: Change): boolean => !before || !after || !sameValue(printable(before), printable(after)),
);
