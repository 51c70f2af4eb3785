// Where a fix to a shared file would change other builds, looks for one that does the same within the built overlay.
import type { Fix } from '../../api.ts';
import { attempt, Stop } from '../../failure.ts';
import { withFix } from '../../input.ts';
import type { KustomizeInput } from '../../kustomize/stage.ts';
import type { Run, Runner } from '../../trace/trace.ts';
import { code } from '../../words.ts';
import { changesOf, remove } from '../../yaml/edit/index.ts';
import { projectOf } from '../cache.ts';
import { type FindingsOf, furtherFindings } from '../findings.ts';
import { editedOutside, fewestBuildsFirst, withOtherBuilds } from '../other-builds.ts';
import { beforeComponent } from './before-component.ts';
import { inCopy } from './copy.ts';
import { inOwnPatches } from './patches.ts';
import { layersChangedBy, listingOf, type SharedFix } from './shared-fix.ts';

/**
 * The fixes of one finding, each with what it does to other builds, and with a local version of each that changes
 * any. Those that change the fewest come first.
 */
export function withLocalVersions(given: readonly Fix[], run: Run, runner: Runner, findingsOf: FindingsOf): Fix[] {
  const { input } = run.trace;
  const fixes = given.map((fix) => withOtherBuilds(fix, input, runner));
  const isHarmful = ({ alsoChanges, changes }: Fix): boolean =>
    alsoChanges !== undefined && editedOutside(changes, input).length > 0;
  // A Component is there to be shared, even where the builds that share it are not among the files.
  const isInComponent = ({ sharedFiles }: Fix): boolean =>
    sharedFiles !== undefined && run.trace.root.children.some((child) => child.kind === 'layer' && child.component);
  const versions = new Map<Fix, Fix | undefined>();
  for (const fix of fixes.filter((one) => isHarmful(one) || isInComponent(one))) {
    const fixed = runner(withFix(input, fix));
    const shared = { fix, run, fixed, runner, project: projectOf(input as KustomizeInput, runner) };
    // A copy is the last resort, and one is enough.
    const mayCopy = fixes.every(isHarmful) && ![...versions.values()].some(Boolean) && isWorthCopying(shared);
    const found = attempt(() => firstThatWorks(candidatesFor(shared, mayCopy), shared, findingsOf));
    versions.set(fix, found instanceof Stop ? undefined : found);
  }
  const all = fixes.flatMap((fix) => [fix, versions.get(fix) ?? []].flat());
  const keys = all.map(({ changes, type }) => JSON.stringify([changes, type]));
  return fewestBuildsFirst(all.filter((_, index) => keys.indexOf(keys[index] as string) === index));
}

/** Those that keep most in common with the other builds come first. */
function* candidatesFor(shared: SharedFix, mayCopy: boolean): Generator<Fix | undefined> {
  yield beforeComponent(shared);
  if (!shared.fix.alsoChanges) return;
  yield* inOwnPatches(shared);
  yield withoutComponent(shared);
  if (mayCopy) yield inCopy(shared);
}

/** One that does as well as the shared fix: the same output, and no finding that this would not leave too. */
function firstThatWorks(
  candidates: Iterable<Fix | undefined>,
  { fix, run, fixed, runner }: SharedFix,
  findingsOf: FindingsOf,
): Fix | undefined {
  const { input } = run.trace;
  for (const candidate of candidates) {
    if (!candidate) continue;
    const noted = { ...candidate, note: [fix.note, candidate.note].filter(Boolean).join(' ') };
    const rebuilt = runner(withFix(input, noted));
    const isSame =
      rebuilt.stdout === fixed.stdout && rebuilt.trace.stop?.failure.kind === fixed.trace.stop?.failure.kind;
    if (!isSame || furtherFindings(rebuilt, fixed, findingsOf).length > 0) continue;
    // Builds that list the overlay change with it, whatever the fix.
    const local = withOtherBuilds(noted, input, runner);
    if (!local.alsoChanges || local.alsoChanges.length < (fix.alsoChanges?.length ?? 0)) return local;
  }
  return undefined;
}

/** For a Component that would have nothing left to do here. */
function withoutComponent(shared: SharedFix): Fix | undefined {
  const [{ layer } = {}] = layersChangedBy(shared);
  const listing = layer?.component ? listingOf(shared, layer) : undefined;
  if (!listing || shared.fixed.exit !== 0) return undefined;
  const { list, entry } = listing;
  return {
    title: `Take ${code(entry.text)} out of \`components\``,
    changes: changesOf([remove(list.items.length > 1 ? entry : list)]),
    note: `It would change nothing else in ${code(shared.run.trace.root.dir)}.`,
  };
}

/** Parting from a base is too much for a build that works, and parting from anything too much for the same output. */
function isWorthCopying(shared: SharedFix): boolean {
  const { run, fixed } = shared;
  if (run.exit !== 0) return true;
  return fixed.stdout !== run.stdout && layersChangedBy(shared).every(({ layer }) => layer.component);
}
