import { memoize } from '../../../memoize.ts';
import type { Operation, OperationRun } from '../../../patch/records.ts';
import type { Resource } from '../../../resource/resource.ts';
import { stepsOf } from '../../../trace/steps.ts';
import type { Change, Trace } from '../../../trace/trace.ts';
import type { Finding } from '../../finding.ts';
import type { JsonStep } from './json-step.ts';

export interface Application {
  readonly resource: Resource;
  readonly run: OperationRun;
  /** All of the patch's operations on this resource. */
  readonly runs: readonly OperationRun[];
}

export interface AppliedOperation {
  readonly step: JsonStep;
  readonly operation: Operation;
  /** One for each target. */
  readonly applications: readonly Application[];
}

export const applicationsOf = memoize(({ before, operations: runs = [] }: Change): readonly Application[] =>
  runs.map((run) => ({ resource: before as Resource, run, runs })),
);

/** Each JSON patch that ran: its operations, with what each did to each target, and its changes. */
export const appliedPatches = memoize((trace: Trace) =>
  stepsOf(trace).flatMap(({ step: { patch, changes }, layer }) => {
    if (patch?.type !== 'json') return [];
    const step = { ...patch, trace, layer };
    const targets = changes.map(applicationsOf);
    const operations = (targets[0] ?? []).map(
      ({ run: { operation } }, index): AppliedOperation => ({
        step,
        operation,
        applications: targets.map((applications) => applications[index] as Application),
      }),
    );
    return [[operations, changes] as const];
  }),
);

export const appliedOperations = memoize((trace: Trace) => appliedPatches(trace).flatMap(([operations]) => operations));

/** What a rule makes of one operation on one of its targets. */
export type OperationRule = (applied: AppliedOperation & Application) => Finding | undefined;

/** Whether the operation made a key that was not there. */
export function createsKey({ operation, replaced, path }: OperationRun): boolean {
  return ['add', 'replace'].includes(operation.op) && typeof path.at(-1) === 'string' && !replaced;
}
