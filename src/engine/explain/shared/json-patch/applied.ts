import { memoize } from '../../../memoize.ts';
import type { Operation, OperationRun } from '../../../patch/records.ts';
import type { Resource } from '../../../resource/resource.ts';
import { stepsOf } from '../../../trace/steps.ts';
import type { Trace } from '../../../trace/trace.ts';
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

/** Every operation that ran, with what it did to each target. */
export const appliedOperations = memoize((trace: Trace): readonly AppliedOperation[] =>
  stepsOf(trace).flatMap(({ step: { patch, changes }, layer }) => {
    if (patch?.type !== 'json') return [];
    const step = { ...patch, trace, layer };
    return (changes[0]?.operations ?? []).map(({ operation }, index) => ({
      step,
      operation,
      applications: changes.map(({ before, operations: runs = [] }) => ({
        resource: before as Resource,
        run: runs[index] as OperationRun,
        runs,
      })),
    }));
  }),
);

/** What a rule makes of one operation on one of its targets. */
export type OperationRule = (applied: AppliedOperation & Application) => Finding | undefined;

/** Whether the operation made a key that was not there. */
export function createsKey({ operation, replaced, path }: OperationRun): boolean {
  return ['add', 'replace'].includes(operation.op) && typeof path.at(-1) === 'string' && !replaced;
}
