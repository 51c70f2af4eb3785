// Finds the fixes that make `kubectl patch` print an edited output. kubectl takes a single patch, so the new patch must
// also do what the old one did.

import type { Fix, PatchType } from '../api.ts';
import { deriveJsonPatch } from '../derive/json-patch.ts';
import { deriveMergePatch } from '../derive/merge-patch.ts';
import { valuesIn } from '../derive/patch-candidates.ts';
import { deriveStrategicPatch } from '../derive/strategic-patch.ts';
import { PATCH_FILE, withFix } from '../input.ts';
import { withoutManagedFields } from '../kubectl/object.ts';
import type { KubectlInput } from '../kubectl/stage.ts';
import { PATCH_NAMES, PATCH_TYPES } from '../patch/patch-types.ts';
import type { Resource } from '../resource/resource.ts';
import { baseResources, stepsOf } from '../trace/steps.ts';
import type { Runner, Trace } from '../trace/trace.ts';
import { addEntry, appendItem, changesOf, type Edit, remove, renderYaml, replaceValue } from '../yaml/edit/index.ts';
import { sameValue } from '../yaml/equal.ts';
import { toJsonForm } from '../yaml/json-form.ts';
import { entriesOf, get, type MapNode, type Node } from '../yaml/node.ts';
import type { Goal } from './edited-output.ts';
import { mismatchesOf, nodesOf } from './mismatches.ts';
import { storesEdit, withCountersOf } from './on-server.ts';
import type { OutputFixes } from './output-fixes.ts';
import { editSources } from './source-edits.ts';

const ONE_PATCH = 'kubectl applies one patch to every resource, and can neither add nor remove one.';

/** The resources as kubectl would print them with no patch. */
export function unpatched(trace: Trace): Resource[] {
  // A cluster has added its defaults by then.
  const stored = trace.cluster?.start?.requests.flatMap(({ written, lineage }) =>
    written ? { node: written.after.node, lineage } : [],
  );
  return (stored ?? baseResources(trace)).map(({ node, lineage }) => ({ node: withoutManagedFields(node), lineage }));
}

export function fixesForKubectl(trace: Trace, goal: Goal, rerun: Runner): OutputFixes {
  const input = trace.input as KubectlInput;
  const [lineage, edited] = [...goal.changed][0] ?? [];
  const resource = unpatched(trace).find((loaded) => loaded.lineage === lineage);
  if (!resource || !edited || goal.added.length > 0) return { fixes: [], blockers: [{ message: ONE_PATCH }] };
  const forPatch = (node: MapNode): MapNode => (trace.cluster ? withCountersOf(resource.node, node) : node);
  const wanted = forPatch(edited);

  const works = (fix: Fix | undefined): boolean => {
    const run = fix && rerun(withFix(input, fix));
    if (run?.exit !== 0) return false;
    return trace.cluster
      ? storesEdit(trace, goal, run.trace)
      : mismatchesOf(trace, goal.changed, run.trace).length === 0;
  };
  const patches = PATCH_TYPES.map((type) => ({ type, patch: derivePatch(type, resource.node, wanted, trace) }));
  const rewrites = patches
    .sort(
      (a, b) => Number(b.type === input.type) - Number(a.type === input.type) || valuesIn(a.patch) - valuesIn(b.patch),
    )
    .map(({ type, patch }): (Fix | undefined)[] => {
      const whole = { title: `Write it as a ${PATCH_NAMES[type]}`, changes: { [PATCH_FILE]: renderYaml(patch) }, type };
      if (type !== input.type || trace.stop) return [whole];
      const printed = forPatch(toJsonForm(nodesOf(trace).get(resource.lineage) as Node) as MapNode);
      return [editSources(trace, goal), ...inPlaceFixes(trace, patch, deriveJsonPatch(printed, wanted).items), whole];
    });
  const fixes = rewrites.flatMap((candidates) => candidates.find(works) ?? []);
  return { fixes, blockers: fixes.length === 0 && trace.output.length > 1 ? [{ message: ONE_PATCH }] : [] };
}

export function derivePatch(type: PatchType, resource: MapNode, wanted: MapNode, { schema }: Trace): Node {
  const before = toJsonForm(resource) as MapNode;
  if (type === 'json') return deriveJsonPatch(before, wanted);
  return (type === 'merge' ? deriveMergePatch(before, wanted) : deriveStrategicPatch(before, wanted, schema, 'kubectl'))
    .patch;
}

/**
 * Candidates that edit the existing patch in place, which keeps its comments. A JSON patch gets more operations. A
 * merge patch is tried first with its redundant fields kept (such as `apiVersion` and `kind`), then without them.
 */
function inPlaceFixes(trace: Trace, patch: Node, operations: readonly Node[]): Fix[] {
  const { type } = trace.input as KubectlInput;
  const written = stepsOf(trace).findLast(({ step }) => step.patch)?.step.patch?.documents[0];
  if (!written || written.kind === 'scalar') return [];
  const edits =
    written.kind === 'list' ? operations.map((item) => appendItem(written, item)) : editsTowards(written, patch);
  const title = `Update the ${PATCH_NAMES[type]}`;
  return [edits.filter(({ kind }) => kind !== 'remove'), edits].map((some) => ({ title, changes: changesOf(some) }));
}

function editsTowards(written: Node, wanted: Node): Edit[] {
  if (sameValue(written, wanted)) return [];
  if (written.kind === 'list' && wanted.kind === 'list' && written.items.length <= wanted.items.length) {
    return wanted.items.flatMap((item, index) => {
      const old = written.items[index];
      return old ? editsTowards(old, item) : appendItem(written, item);
    });
  }
  if (written.kind !== 'map' || wanted.kind !== 'map') return [replaceValue(written, wanted)];
  const removals = written.keys.filter(({ text }) => !get(wanted, text)).map(remove);
  const rest = entriesOf(wanted).flatMap(([{ text }, value]) => {
    const old = get(written, text);
    return old ? editsTowards(old, value) : addEntry(written, text, value);
  });
  return [...removals, ...rest];
}
