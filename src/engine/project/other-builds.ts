// Finds which other builds a change affects. Every fix goes through this check before it is offered.
import type { Fix } from '../api.ts';
import { contentIn, withChanges } from '../input.ts';
import { isWithin, joinPath, rootPath } from '../kustomize/files/paths.ts';
import type { KustomizeInput } from '../kustomize/stage.ts';
import type { ToolInput } from '../stages.ts';
import type { Runner } from '../trace/trace.ts';
import { printedBy, projectOf } from './cache.ts';
import type { Build } from './project.ts';

type Changes = Fix['changes'];

/**
 * The builds that read any of these files, except the input's own build and its bases. A base of another build is
 * included: an overlay may be deployed by itself even though a second overlay also lists it.
 */
export function otherReaders(input: ToolInput, paths: Iterable<string>, runner: Runner): Build[] {
  if (input.tool !== 'kustomize') return [];
  const project = projectOf(input, runner);
  const own = new Set(project.foldersOf(input.dir || '.').map(({ dir }) => dir));
  return project.readersOf(paths).filter(({ dir, role }) => !own.has(dir) && (role === 'top-level' || role === 'base'));
}

/** The other builds that work now, and print something else or fail after the changes. */
export function buildsChangedBy(changes: Changes, input: ToolInput, runner: Runner): Build[] {
  const readers = otherReaders(input, Object.keys(changes), runner);
  if (readers.length === 0) return [];
  const project = projectOf(input as KustomizeInput, runner);
  const files = withChanges(input.files, changes);
  return readers.filter((build) => {
    const before = printedBy(build, project, runner);
    if (before.exit !== 0) return false;
    const after = runner({ ...build.input, files });
    return after.exit !== 0 || after.stdout !== before.stdout;
  });
}

/** The existing files outside the built folder that the changes edit or delete. */
export function editedOutside(changes: Changes, input: ToolInput): string[] {
  if (input.tool !== 'kustomize') return [];
  const absolute = (path: string): string =>
    joinPath('/', path.startsWith('/') ? '' : rootPath(input.root ?? '/project'), input.symlinks?.[path] ?? path);
  const dir = absolute(joinPath(input.dir || '.'));
  return Object.keys(changes).filter(
    (path) => contentIn(input.files, path) !== undefined && !isWithin(absolute(path), dir),
  );
}

/** Sets `alsoChanges` and `sharedFiles`. */
export function withOtherBuilds<Checked extends Fix>(fix: Checked, input: ToolInput, runner: Runner): Checked {
  const alsoChanges = buildsChangedBy(fix.changes, input, runner).map(({ id }) => id);
  const sharedFiles = editedOutside(fix.changes, input).filter((path) => !otherReaders(input, [path], runner).length);
  return { ...fix, ...(alsoChanges.length > 0 && { alsoChanges }), ...(sharedFiles.length > 0 && { sharedFiles }) };
}

/** Marks each fix with the other builds that it changes. Fixes that change the fewest come first. */
export function checkedAgainstOtherBuilds(fixes: readonly Fix[], input: ToolInput, runner: Runner): Fix[] {
  return fewestBuildsFirst(fixes.map((fix) => withOtherBuilds(fix, input, runner)));
}

export function fewestBuildsFirst(fixes: readonly Fix[]): Fix[] {
  return [...fixes].sort((a, b) => (a.alsoChanges?.length ?? 0) - (b.alsoChanges?.length ?? 0));
}
