import type { Engine, PatchType, Result } from '../api.ts';
import { mapOf } from '../derive/merge-patch.ts';
import { attempt, Stop } from '../failure.ts';
import { PATCH_FILE, RESOURCE_FILE } from '../input.ts';
import { PATCH_TYPES } from '../patch/patch-types.ts';
import { documentOf } from '../resource/document.ts';
import type { ToolInput } from '../stages.ts';
import { baseResources, stepsOf } from '../trace/steps.ts';
import type { Change, Tool } from '../trace/trace.ts';
import type { MapNode, Node } from '../yaml/node.ts';

export interface CompareInput {
  readonly tool: Tool;
  readonly resource: string;
  readonly patches: Readonly<Record<PatchType, string>>;
  readonly stock?: boolean;
}

/** One patch, run on one resource. Its diagnostics call the texts `resource.yaml` and `patch.yaml`. */
export interface ComparedPatch {
  readonly type: PatchType;
  readonly result: Result;
  /** Missing where the patch failed. */
  readonly effect?: Effect;
}

export interface Effect {
  /** In JSON form. A deleted resource is an empty map. */
  readonly before: MapNode;
  readonly after: MapNode;
  readonly change: Change;
  /** The patch as it is written. */
  readonly patch?: Node;
}

/** A patch that was not run, or whose result cannot be compared. */
export interface Skipped {
  readonly type: PatchType;
  readonly skipped: 'empty' | 'no-such-type' | 'other-type' | 'not-one-resource';
}

export function wasRun(run: ComparedPatch | Skipped): run is ComparedPatch {
  return 'result' in run;
}

/** As with kubectl, the patch goes to the resource whatever name it carries. */
const KUSTOMIZATION = `resources: [${RESOURCE_FILE}]\npatches: [{path: ${PATCH_FILE}, target: {name: .*}}]\n`;

export function toolInputFor({ tool, resource, patches, stock }: CompareInput, type: PatchType): ToolInput | Skipped {
  const patch = patches[type];
  if (tool === 'kustomize' && type === 'merge') return { type, skipped: 'no-such-type' };
  if (patch.trim() === '') return { type, skipped: 'empty' };
  const files = { [RESOURCE_FILE]: resource, [PATCH_FILE]: patch };
  if (tool === 'kubectl') return { tool, files, type, stock };
  return { tool, files: { 'kustomization.yaml': KUSTOMIZATION, ...files }, stock };
}

export function runPatch(engine: Engine, compared: CompareInput, type: PatchType): ComparedPatch | Skipped {
  const input = toolInputFor(compared, type);
  if ('skipped' in input) return input;
  const result = engine.run(input);

  const step = stepsOf(result.trace).find((placed) => placed.step.patch)?.step;
  // kustomize goes by what a patch looks like, not by the editor that it was typed in.
  if (step?.patch && step.patch.type !== type) return { type, skipped: 'other-type' };
  if (result.exit !== 0) return { type, result };
  const [base, ...others] = baseResources(result.trace);
  if (!base || others.length > 0) return { type, skipped: 'not-one-resource' };

  const [output] = result.trace.output;
  const change = step?.changes[0] ?? { before: base, after: base };
  const effect = attempt(() => ({
    before: documentOf(base),
    after: output ? documentOf(output) : mapOf([]),
    change,
    patch: step?.patch?.documents[0],
  }));
  return effect instanceof Stop ? { type, skipped: 'not-one-resource' } : { type, result, effect };
}

export function runPatches(engine: Engine, input: CompareInput): (ComparedPatch | Skipped)[] {
  return PATCH_TYPES.map((type) => runPatch(engine, input, type));
}
