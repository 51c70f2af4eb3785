// Inputs in which one patch is merged into some resources.
import type { PatchType } from '../api.ts';
import { STAGES, type ToolInput } from '../stages.ts';
import { deployment, oneLayer, problem, yamlOf } from './explained.ts';

export function patched(resources: unknown, patch: unknown, entry: object = {}): ToolInput {
  return oneLayer(resources, { patches: [{ path: 'patch.yaml', ...entry }] }, { 'patch.yaml': patch });
}

export function patchedByKubectl(resource: unknown, patch: unknown, type: PatchType = 'strategic'): ToolInput {
  return STAGES.kubectl.inputOf({ resource: yamlOf(resource), patch: yamlOf(patch), type });
}

/** A Deployment whose container has the fields `before`, and a patch that gives it the fields `patch`. */
export function inContainer(before: object, patch: object): ToolInput {
  return patched(deployment('api', before), deployment('api', { image: undefined, ...patch }));
}

interface Pod {
  containers: Record<string, unknown>[];
  [field: string]: unknown;
}

/** The first resource's pod, after a fix for the problem with this code. */
export function podAfter(input: ToolInput, code: string, title?: RegExp): Pod {
  const [first] = problem(input, code).fixed(title).resources;
  return (first as { spec: { template: { spec: Pod } } }).spec.template.spec;
}

export function containerAfter(input: ToolInput, code: string, title?: RegExp): Record<string, unknown> {
  return podAfter(input, code, title).containers[0] ?? {};
}
