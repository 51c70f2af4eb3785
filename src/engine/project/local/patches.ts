// What a fix does to the resources that the overlay is given, done by patches of the overlay's own.
import type { Fix } from '../../api.ts';
import { type Draft, draftOf, removalsOf } from '../../derive/drafts.ts';
import { Wiring } from '../../derive/wiring.ts';
import { baseName, joinPath, relativePath } from '../../kustomize/files/paths.ts';
import { documentOf } from '../../resource/document.ts';
import { nameOf } from '../../resource/identity.ts';
import type { Resource } from '../../resource/resource.ts';
import { type PlacedStep, resourcesAfter, stepsOf } from '../../trace/steps.ts';
import type { Layer, Trace } from '../../trace/trace.ts';
import { code, listed } from '../../words.ts';
import { changesOf, renderYaml, replaceValue } from '../../yaml/edit/index.ts';
import { sameValue } from '../../yaml/equal.ts';
import { freePath, layersChangedBy, listingOf, type SharedFix } from './shared-fix.ts';

/** As the first entries of the overlay's `patches`. */
export function* inOwnPatches(shared: SharedFix): Generator<Fix> {
  const { fix, run, fixed } = shared;
  if (run.trace.root.children.some((child) => child.kind === 'layer' && child.failed)) return;
  const given = (trace: Trace): Resource[] => {
    const last = stepsOf(trace).findLast(({ layers, step }) => layers.length > 1 || BRINGS_RESOURCES.has(step.action));
    return last ? resourcesAfter(trace, { ...last, scopeStart: 0 }) : [];
  };
  for (const drafts of draftsBetween(given(run.trace), given(fixed.trace), run.trace)) {
    const wiring = new Wiring(run.trace);
    for (const draft of drafts) wiring.addPatch('patches', draft);
    yield {
      title: `${fix.title}, in ${code(run.trace.root.dir)} only`,
      changes: wiring.changes([], 0),
      note: `The overlay patches ${namesOf(drafts)} to the same effect.`,
    };
  }
}

const BRINGS_RESOURCES: ReadonlySet<string> = new Set(['load', 'generate']);

/** In a kustomization between the overlay and a base, for a build that fails before the overlay's patches run. */
export function* aroundBase(shared: SharedFix): Generator<Fix> {
  const { fix, run, fixed } = shared;
  const [{ layer, fixedLayer } = {}] = layersChangedBy(shared);
  const listing = layer && !layer.component && !layer.failed ? listingOf(shared, layer) : undefined;
  if (!layer || !fixedLayer || !listing) return;
  const madeBy = (trace: Trace, base: Layer): Resource[] => {
    const last: PlacedStep | undefined = stepsOf(trace).findLast(({ layers }) => layers[1] === base);
    const scopeStart = stepsOf(trace).findIndex(({ layers }) => layers[1] === base);
    return last ? resourcesAfter(trace, { ...last, scopeStart }) : [];
  };
  const dir = freePath(shared, `patched-${baseName(layer.dir)}`);
  for (const drafts of draftsBetween(madeBy(run.trace, layer), madeBy(fixed.trace, fixedLayer), run.trace)) {
    const patches = drafts.map(({ patch, settings }) => ({ ...settings, patch: renderYaml(patch).trimEnd() }));
    yield {
      title: `${fix.title}, in ${code(run.trace.root.dir)} only`,
      changes: {
        ...changesOf([replaceValue(listing.entry, baseName(dir))]),
        [joinPath(dir, 'kustomization.yaml')]: renderYaml({ resources: [relativePath(dir, layer.dir)], patches }),
      },
      note: `A new kustomization takes the place of ${code(listing.entry.text)}. It lists that folder, and patches ${namesOf(drafts)}.`,
    };
  }
}

/** One patch for each resource that differs: first as strategic merges, then as JSON patches. */
function* draftsBetween(
  before: readonly Resource[],
  after: readonly Resource[],
  { schema }: Trace,
): Generator<readonly Draft[]> {
  const among = new Map(before.map((resource) => [resource.lineage, resource]));
  const wanted = new Map(after.map((resource) => [resource.lineage, documentOf(resource)]));
  const differing = before.filter((resource) => !sameValue(documentOf(resource), wanted.get(resource.lineage)));
  if (differing.length === 0) return;
  for (const type of ['strategic', 'json'] as const) {
    const drafts = differing.map((resource) => {
      const document = wanted.get(resource.lineage);
      return document ? draftOf(type, { resource, among, schema }, document) : removalsOf(resource)[0];
    });
    if (drafts.every((draft) => draft !== undefined)) yield drafts;
  }
}

function namesOf(drafts: readonly Draft[]): string {
  return listed(drafts.map(({ resource }) => nameOf(resource.node)));
}
