// Finds which other builds a change affects. Every fix goes through this check before it is offered.
import type { Fix } from '../api.ts';
import { DEPLOYERS } from '../gitops/deployers.ts';
import { idOfVia } from '../gitops/via.ts';
import { contentIn, withChanges } from '../input.ts';
import { isWithin, joinPath, rootPath } from '../kustomize/files/paths.ts';
import { print } from '../kustomize/layers/finish.ts';
import { idOf, nameOf } from '../resource/identity.ts';
import type { ToolInput } from '../stages.ts';
import { layersOf } from '../trace/steps.ts';
import type { Run, Runner } from '../trace/trace.ts';
import type { Node } from '../yaml/node.ts';
import { printedBy, projectOf } from './cache.ts';
import type { Build } from './project.ts';

type Changes = Fix['changes'];

/**
 * The builds that read any of these files, except the input's own build and its bases. A base of another build is
 * included: an overlay may be deployed by itself even though a second overlay also lists it.
 */
export function otherReaders(input: ToolInput, paths: Iterable<string>, runner: Runner): Build[] {
  if (input.tool !== 'kustomize' && input.tool !== 'gitops') return [];
  const own = ownBuilds(input, runner);
  const readers = projectOf(input, runner).readersOf(paths);
  return readers.filter(({ id, role }) => !own.has(id) && (role === 'top-level' || role === 'base'));
}

/** The ids of the input's own build and its bases. Where one object deploys a folder, the two count as one build. */
function ownBuilds(input: ToolInput<'kustomize' | 'gitops'>, runner: Runner): Set<string> {
  const project = projectOf(input, runner);
  const { root, deployment } = input.tool === 'gitops' ? runner(input).trace : {};
  const dir = root?.dir ?? project.idOf(input.tool === 'kustomize' ? input.dir : '.');
  const isSameObject = (object: Node): boolean =>
    !deployment ||
    (object.source?.file === deployment.object.source?.file && nameOf(object) === nameOf(deployment.object));
  const deploying = project
    .deployersOf(dir)
    .filter(({ deployed }) => deployed.dirs.includes(dir) && isSameObject(deployed.object));
  const folders = root ? layersOf(root) : project.foldersOf(dir);
  return new Set([
    ...folders.map((folder) => folder.dir),
    ...(deploying.length === 1 ? deploying.map(({ id }) => id) : []),
    ...(input.tool === 'gitops' ? [idOfVia(input.via)] : []),
  ]);
}

/** A parent prints its children, so every edit to a child shows there. The children are judged by their own builds. */
function withoutChildren({ trace }: Run): string {
  return print(trace.output.filter(({ node }) => !DEPLOYERS.some(({ apiGroup }) => idOf(node).group === apiGroup)));
}

type Effect = 'alsoChanges' | 'alsoFixes' | 'unchecked';

/**
 * Groups the other builds that read a changed file by the effect on them. Builds whose output is the same are omitted.
 */
function effectsOf(changes: Changes, input: ToolInput, runner: Runner): Pick<Fix, Effect> {
  if (input.tool !== 'kustomize' && input.tool !== 'gitops') return {};
  const project = projectOf(input, runner);
  const files = withChanges(input.files, changes);
  const others = otherReaders(input, Object.keys(changes), runner);
  // The folder's only deployer is meant to change with it, but not to fail.
  const isBroken = (build: Build): boolean =>
    input.tool === 'kustomize' && runner(build.input).exit === 0 && runner({ ...build.input, files }).exit !== 0;
  const readers = project
    .readersOf(Object.keys(changes))
    .filter((build) => others.includes(build) || (build.deployed && isBroken(build)));
  if (readers.length === 0) return {};
  const ownId = input.tool === 'gitops' ? idOfVia(input.via) : project.idOf(input.dir);
  const own = project.builds.find(({ id }) => id === ownId);
  const ownIds = [...ownBuilds(input, runner)];
  const effectOn = (build: Build): Effect | undefined => {
    const before = printedBy(build, project, runner);
    const after = runner({ ...build.input, files });
    const isParent = build.deployed && ownIds.some((id) => id.startsWith(`${build.id} > `));
    if (isParent && before.exit + after.exit === 0 && withoutChildren(after) === withoutChildren(runner(build.input)))
      return undefined;
    if (before.exit === 0) return after.exit !== 0 || after.stdout !== before.stdout ? 'alsoChanges' : undefined;
    const failsAlike = own !== undefined && printedBy(own, project, runner).failure === before.failure;
    // Report failing builds too. One that only lacks a chart's stand-in here still works when it is deployed.
    return after.exit === 0 || (failsAlike && after.stderr !== before.stderr) ? 'alsoFixes' : 'unchecked';
  };
  const effects: Pick<Fix, Effect> = {};
  for (const build of readers) {
    const effect = effectOn(build);
    if (effect) effects[effect] = [...(effects[effect] ?? []), build.id];
  }
  return effects;
}

/** The files outside the built folder that the changes edit, create or delete. */
export function editedOutside(changes: Changes, input: ToolInput): string[] {
  if (input.tool !== 'kustomize') return [];
  const absolute = (path: string): string =>
    joinPath('/', path.startsWith('/') ? '' : rootPath(input.root ?? '/project'), input.symlinks?.[path] ?? path);
  const dir = absolute(joinPath(input.dir || '.'));
  const outside = Object.keys(changes).filter((path) => !isWithin(absolute(path), dir));
  const existing = outside.filter((path) => contentIn(input.files, path) !== undefined);
  // Name only the existing files if there are any: a new file is already implied by the one that lists it.
  return existing.length > 0 ? existing : outside;
}

/** Sets `alsoChanges`, `alsoFixes`, `unchecked` and `sharedFiles`. */
export function withOtherBuilds<Checked extends Fix>(fix: Checked, input: ToolInput, runner: Runner): Checked {
  const sharedFiles = editedOutside(fix.changes, input).filter((path) => !otherReaders(input, [path], runner).length);
  return { ...fix, ...effectsOf(fix.changes, input, runner), ...(sharedFiles.length > 0 && { sharedFiles }) };
}

/** Marks each fix with the other builds that it changes. Fixes that change the fewest come first. */
export function checkedAgainstOtherBuilds(fixes: readonly Fix[], input: ToolInput, runner: Runner): Fix[] {
  return fewestBuildsFirst(fixes.map((fix) => withOtherBuilds(fix, input, runner)));
}

export function fewestBuildsFirst(fixes: readonly Fix[]): Fix[] {
  return fixes.toSorted(byOtherBuilds);
}

/** Sorts fixes by how many other builds they change, and then by how many they leave unchecked. */
export function byOtherBuilds(a: Fix, b: Fix): number {
  const more = (effect: Effect): number => (a[effect]?.length ?? 0) - (b[effect]?.length ?? 0);
  return more('alsoChanges') || more('unchecked');
}
