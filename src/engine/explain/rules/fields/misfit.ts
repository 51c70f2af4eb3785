import { memoize } from '../../../memoize.ts';
import type { FieldSchema } from '../../../schema/schema.ts';
import { type PlacedStep, stepsOf } from '../../../trace/steps.ts';
import type { Trace } from '../../../trace/trace.ts';
import type { MapNode, Node, Path, Span } from '../../../yaml/node.ts';
import type { Finding } from '../../finding.ts';
import { type AppliedOperation, appliedOperations } from '../../shared/json-patch/applied.ts';

/** A value of a printed resource, with what Kubernetes expects there. */
export interface Printed<Value extends Node = Node> {
  readonly resource: MapNode;
  readonly path: Path;
  readonly node: Value;
  readonly field: FieldSchema;
}

/** Something that a server would refuse or drop. It is remembered with its resource, so the run comes in only later. */
export interface Misfit {
  readonly at: Span;
  /** Misfits with the same `slip`, in the same text, are told together. */
  readonly slip?: string;
  /** `places` has this misfit's `at`, and those of the others like it. */
  explain(trace: Trace, places: readonly Span[]): Finding | undefined;
}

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

/** The step whose patch holds this text. */
export function patchWith(trace: Trace, at: Span): PlacedStep | undefined {
  return patchesByText(trace).get(textKey(at));
}

export function holds(outer: Span, inner: Span): boolean {
  return textKey(outer) === textKey(inner) && outer.start <= inner.start && inner.end <= outer.end;
}

export function operationWith(trace: Trace, at: Span): AppliedOperation | undefined {
  return appliedOperations(trace).find(({ operation }) => holds(operation.node, at));
}
