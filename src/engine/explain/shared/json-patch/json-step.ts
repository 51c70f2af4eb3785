// Tries operations on each target of a JSON patch, to say where they work and to plan fixes.
import { attempt, Stop } from '../../../failure.ts';
import { applyJsonPatch, readOperations } from '../../../patch/json-patch.ts';
import type { Operation, OperationRun } from '../../../patch/records.ts';
import { rememberId } from '../../../resource/bookkeeping.ts';
import type { Resource } from '../../../resource/resource.ts';
import { failedStep } from '../../../trace/steps.ts';
import type { Layer, PatchRun, Trace } from '../../../trace/trace.ts';
import { toJsonForm } from '../../../yaml/json-form.ts';
import { get, type ListNode, type Node, stringNode, textOf, withField } from '../../../yaml/node.ts';

/** One JSON patch of a run, with what is needed to apply it again. */
export interface JsonStep extends PatchRun {
  readonly trace: Trace;
  readonly layer: Layer;
}

export type Outcome = { readonly after: Node; readonly runs: readonly OperationRun[] } | Stop;

export function failedJsonStep(trace: Trace): JsonStep | undefined {
  const failed = failedStep(trace);
  return failed?.step.patch && { ...failed.step.patch, trace, layer: failed.layer };
}

export function operationList({ documents }: JsonStep): ListNode {
  return documents[0] as ListNode;
}

export function operationsOf(step: JsonStep): Operation[] {
  return readOperations(operationList(step));
}

/** Whether kustomize has put its internal annotations on each resource by the time the operations run. */
export function seesBookkeeping({ via, entry }: PatchRun): boolean {
  return via === 'patches' || textOf(get(entry, 'kind')) === 'PatchTransformer';
}

/** With `createParent` on, whatever the run's own setting. */
export function tryOn(step: JsonStep, resource: Resource, operations: readonly Operation[]): Outcome {
  const { tool, schema } = step.trace;
  return attempt(() => {
    const document = toJsonForm(seesBookkeeping(step) ? rememberId(resource.node, schema) : resource.node);
    return applyJsonPatch(document, operations.map(withOwnPointers), { tool });
  });
}

/** Operations are applied by the pointers in their nodes, which a planned one does not have yet. */
function withOwnPointers(operation: Operation): Operation {
  let { node } = operation;
  for (const field of ['path', 'from'] as const) {
    const pointer = operation[field];
    if (pointer && pointer !== textOf(get(node, field))) node = withField(node, field, stringNode(pointer, node));
  }
  return { ...operation, node };
}

export function withoutExtension(operations: readonly Operation[]): Operation[] {
  return operations.map((operation) => ({ ...operation, createParent: false }));
}

/** The targets that the patch, as the run applied it, works on and fails on. */
export function sortTargets(step: JsonStep): { working: Resource[]; failing: Resource[] } {
  const operations = step.trace.input.stock ? withoutExtension(operationsOf(step)) : operationsOf(step);
  const failing = new Set(step.matched.filter((resource) => tryOn(step, resource, operations) instanceof Stop));
  return { working: step.matched.filter((resource) => !failing.has(resource)), failing: [...failing] };
}
