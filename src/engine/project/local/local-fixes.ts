// If a fix to a shared file would change other builds, this looks for an equivalent fix inside the built overlay.
import type { Fix } from '../../api.ts';
import { attempt, Stop } from '../../failure.ts';
import type { GitopsInput } from '../../gitops/stage.ts';
import { withFix } from '../../input.ts';
import type { KustomizeInput } from '../../kustomize/stage.ts';
import { memoize } from '../../memoize.ts';
import { failedLayers } from '../../trace/steps.ts';
import type { Run, Runner } from '../../trace/trace.ts';
import { printedBy, projectOf } from '../cache.ts';
import { type FindingsOf, furtherFindings } from '../findings.ts';
import { risksOtherBuilds } from '../fix-notes.ts';
import {
  byOtherBuilds,
  checkedAgainstOtherBuilds,
  editedOutside,
  fewestBuildsFirst,
  otherReaders,
  withOtherBuilds,
} from '../other-builds.ts';
import { beforeComponent } from './before-component.ts';
import { inCopy } from './copy.ts';
import { withoutComponent, withoutFailedEntry } from './leave-out.ts';
import { inObjectPatches, inOwnPatches } from './patches.ts';
import { layersChangedBy, overlayName, type SharedFix } from './shared-fix.ts';

/** The fixes for one finding, and the run that has the finding. */
export interface Offer {
  readonly fixes: readonly Fix[];
  /** Whether the finding is why the build fails. */
  readonly isFailure: boolean;
  readonly run: Run;
}

/**
 * Marks each fix with the other builds that it changes. For a fix that changes any, adds a version that stays inside
 * the overlay. Fixes that change the fewest builds come first.
 */
export function withLocalVersions(offer: Offer, runner: Runner, findingsOf: FindingsOf): Fix[] {
  const { run, isFailure } = offer;
  const { input } = run.trace;
  if (input.tool === 'gitops') return withVersionsInObject(offer, runner, findingsOf);
  if (input.tool !== 'kustomize') return checkedAgainstOtherBuilds(offer.fixes, input, runner);
  const fixes = offer.fixes.map((fix) => withOtherBuilds(fix, input, runner));
  const runWith = memoize((fix: Fix): Run => runner(withFix(input, fix)));
  const builds = (fix: Fix): boolean => runWith(fix).exit === 0;
  const isHarmful = (fix: Fix): boolean => risksOtherBuilds(fix) && editedOutside(fix.changes, input).length > 0;
  // Treat a Component as shared even if the input has no other build that uses it.
  const isInComponent = ({ sharedFiles }: Fix): boolean =>
    sharedFiles !== undefined && run.trace.root.children.some((child) => child.kind === 'layer' && child.component);
  const localVersionOf = (fix: Fix, isLastResort: boolean): Fix | undefined => {
    const shared = { fix, run, fixed: runWith(fix), runner, project: projectOf(input, runner) };
    const mayCopy = isLastResort && fix.alsoChanges !== undefined && isWorthCopying(shared, isFailure);
    const found = attempt(() => firstThatWorks(candidatesFor(shared, mayCopy), shared, findingsOf));
    return found instanceof Stop ? undefined : found;
  };

  const wanting = fixes.filter((fix) => isHarmful(fix) || isInComponent(fix));
  const versions = new Map<Fix, Fix | undefined>();
  // At most one fix gets a version that copies shared files. Fixes that make the build succeed are tried first.
  const working = wanting.filter(builds);
  for (const fix of new Set([...working, ...wanting])) {
    versions.set(fix, localVersionOf(fix, fixes.every(isHarmful) && ![...versions.values()].some(Boolean)));
  }
  let all = fixes.flatMap((fix) => [fix, versions.get(fix) ?? []].flat());

  // The patch matches a resource in another build, so its name is no typo. A copy would patch the wrong resource.
  const isForOthers = run.trace.stop?.failure.kind === 'smp-no-match';
  const isServed = (isForOthers ? fixes : all).some((fix) => !isHarmful(fix) && builds(fix));
  if (isFailure && !isServed && failsOnlyHere(run, runner)) {
    const entry = withoutFailedEntry(run);
    const copy = entry && builds(entry) ? localVersionOf(withOtherBuilds(entry, input, runner), true) : undefined;
    const lost = `All that this Component does is then missing from ${overlayName(run)}.`;
    const way = copy ?? withoutComponent(run, failedLayers(run.trace)[1], lost);
    if (way && builds(way)) all = [...fixes, withOtherBuilds(way, input, runner)];
  }
  const keys = all.map(({ changes }) => JSON.stringify(changes));
  return fewestBuildsFirst(all.filter((_, index) => keys.indexOf(keys[index] as string) === index));
}

/** For a Flux or Argo CD build, the local version is a patch in the object that deploys the shared folder. */
function withVersionsInObject({ fixes, run }: Offer, runner: Runner, findingsOf: FindingsOf): Fix[] {
  const input = run.trace.input as GitopsInput;
  const all = fixes.flatMap((given) => {
    const fix = withOtherBuilds(given, input, runner);
    if (!fix.alsoChanges) return fix;
    const shared = { fix, run, fixed: runner(withFix(input, fix)), runner, project: projectOf(input, runner) };
    const local = attempt(() => firstThatWorks(inObjectPatches(shared), shared, findingsOf));
    return !local || local instanceof Stop ? fix : [fix, local];
  });
  return fewestBuildsFirst(all);
}

/** Whether the build stops in a Component that works in another build. */
function failsOnlyHere({ trace }: Run, runner: Runner): boolean {
  const { component, file } = failedLayers(trace).at(-1) ?? {};
  if (!component || !file) return false;
  const project = projectOf(trace.input as KustomizeInput, runner);
  return otherReaders(trace.input, [file], runner).some((build) => printedBy(build, project, runner).exit === 0);
}

/** The ways to make a fix local. Those that keep the most files shared come first. */
function* candidatesFor(shared: SharedFix, mayCopy: boolean): Generator<Fix | undefined> {
  yield beforeComponent(shared);
  if (!risksOtherBuilds(shared.fix)) return;
  yield* inOwnPatches(shared);
  const idle = `It would change nothing else in ${overlayName(shared.run)}.`;
  if (shared.fixed.exit === 0) yield withoutComponent(shared.run, layersChangedBy(shared)[0]?.layer, idle);
  if (mayCopy) yield inCopy(shared);
}

/** The first candidate that gives the same output as the shared fix, with no additional finding. */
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
    // Builds that list this overlay change with any fix, so it is enough to change fewer builds than the shared fix.
    const local = withOtherBuilds(noted, input, runner);
    if (!risksOtherBuilds(local) || byOtherBuilds(local, fix) < 0) return local;
  }
  return undefined;
}

/**
 * A copy no longer follows the original, so it needs a good reason. Anything may be copied to fix a failing build. For
 * a build that works, only Components are copied, and only if the fix changes the output.
 */
function isWorthCopying(shared: SharedFix, isFailure: boolean): boolean {
  const { run, fixed } = shared;
  if (isFailure) return true;
  return fixed.stdout !== run.stdout && layersChangedBy(shared).every(({ layer }) => layer.component);
}
