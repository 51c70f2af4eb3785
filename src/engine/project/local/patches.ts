// Makes a fix local by adding patches to the overlay that have the same effect on its resources.
import type { Fix } from '../../api.ts';
import { NewFiles } from '../../derive/new-files.ts';
import { objectPatchesOf } from '../../derive/object-patches.ts';
import { candidateOf, type PatchCandidate, removalsOf } from '../../derive/patch-candidates.ts';
import { documentOf } from '../../resource/document.ts';
import { nameOf } from '../../resource/identity.ts';
import type { Resource } from '../../resource/resource.ts';
import { resourcesAfter, stepsOf } from '../../trace/steps.ts';
import type { Trace } from '../../trace/trace.ts';
import { listed } from '../../words.ts';
import { sameValue } from '../../yaml/equal.ts';
import { overlayName, type SharedFix } from './shared-fix.ts';

const BRINGS_RESOURCES: ReadonlySet<string> = new Set(['load', 'generate']);

/** The patches go first in the overlay's `patches`, so that its existing patches see the fixed resources. */
export function* inOwnPatches({ fix, run, fixed }: SharedFix): Generator<Fix> {
  if (run.trace.root.children.some((child) => child.kind === 'layer' && child.failed)) return;
  for (const candidates of candidatesBetween(given(run.trace), given(fixed.trace), run.trace)) {
    const newFiles = new NewFiles(run.trace);
    for (const candidate of candidates) newFiles.addPatch('patches', candidate);
    yield {
      title: `${fix.title}, in ${overlayName(run)} only`,
      changes: newFiles.changes([], 0),
      note: `The overlay patches ${namesOf(candidates)} to the same effect.`,
    };
  }
}

/** The same, with the patches first in those of the Flux Kustomization or Argo CD Application. */
export function* inObjectPatches({ fix, run, fixed }: SharedFix): Generator<Fix> {
  const { deployment, root } = run.trace;
  if (
    !deployment ||
    !objectPatchesOf(run.trace) ||
    root.children.some((child) => child.kind === 'layer' && child.failed)
  )
    return;
  for (const candidates of candidatesBetween(given(run.trace), given(fixed.trace), run.trace)) {
    const newFiles = new NewFiles(run.trace, root, 'object');
    for (const candidate of candidates) newFiles.addPatch('patches', candidate);
    yield {
      title: `${fix.title}, for ${nameOf(deployment.object)} only`,
      changes: newFiles.changes([], 0),
      note: `It patches ${namesOf(candidates)} to the same effect.`,
    };
  }
}

/** The resources as the top kustomization gets them. */
function given(trace: Trace): Resource[] {
  const last = stepsOf(trace).findLast(({ layers, step }) => layers.length > 1 || BRINGS_RESOURCES.has(step.action));
  return last ? resourcesAfter(trace, { ...last, scopeStart: 0 }) : [];
}

/** One patch for each resource that differs: first as strategic merges, then as JSON patches. */
function* candidatesBetween(
  before: readonly Resource[],
  after: readonly Resource[],
  { schema }: Trace,
): Generator<readonly PatchCandidate[]> {
  const among = new Map(before.map((resource) => [resource.lineage, resource]));
  const wanted = new Map(after.map((resource) => [resource.lineage, documentOf(resource)]));
  const differing = before.filter((resource) => !sameValue(documentOf(resource), wanted.get(resource.lineage)));
  if (differing.length === 0) return;
  for (const type of ['strategic', 'json'] as const) {
    const candidates = differing.map((resource) => {
      const document = wanted.get(resource.lineage);
      return document ? candidateOf(type, { resource, among, schema }, document) : removalsOf(resource)[0];
    });
    if (candidates.every((candidate) => candidate !== undefined)) yield candidates;
  }
}

function namesOf(candidates: readonly PatchCandidate[]): string {
  return listed(candidates.map(({ resource }) => nameOf(resource.node)));
}
