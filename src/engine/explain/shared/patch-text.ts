// Which patch, and which of its operations, wrote a value of the output.
import { memoize } from '../../memoize.ts';
import { type PlacedStep, stepsOf } from '../../trace/steps.ts';
import type { Trace } from '../../trace/trace.ts';
import type { Span } from '../../yaml/node.ts';
import { type AppliedOperation, appliedOperations } from './json-patch/json-step.ts';

/** Identifies the text that a span is in: a file, or one inline patch. */
export function textKey({ source }: Span): string {
  return `${source?.file} ${source?.host?.start}`;
}

const patchesByText = memoize((trace: Trace) => {
  const patches = new Map<string, PlacedStep>();
  for (const placed of stepsOf(trace)) {
    for (const document of placed.step.patch?.documents ?? []) patches.set(textKey(document), placed);
  }
  return patches;
});

export function patchWith(trace: Trace, at: Span): PlacedStep | undefined {
  return patchesByText(trace).get(textKey(at));
}

export function operationWith(trace: Trace, at: Span): AppliedOperation | undefined {
  if (patchWith(trace, at)?.step.patch?.type !== 'json') return undefined;
  return appliedOperations(trace).find(
    ({ operation: { node } }) => textKey(node) === textKey(at) && node.start <= at.start && at.end <= node.end,
  );
}
