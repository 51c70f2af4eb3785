// The last resort for keeping a fix local: the overlay gets its own copy of the shared files that the fix edits.
import type { Fix } from '../../api.ts';
import { contentIn, withChanges } from '../../input.ts';
import { isWithin, joinPath, relativePath } from '../../kustomize/files/paths.ts';
import type { KustomizeInput } from '../../kustomize/stage.ts';
import { code, listed } from '../../words.ts';
import { changesOf } from '../../yaml/edit/index.ts';
import { projectOf } from '../cache.ts';
import type { Folder } from '../folders.ts';
import { editedOutside } from '../other-builds.ts';
import { relinked } from '../relink.ts';
import { freePath, overlayName, type SharedFix } from './shared-fix.ts';

/** Copies each folder between the overlay and an edited file. Other folders that they list stay shared. */
export function inCopy(shared: SharedFix): Fix | undefined {
  const { fix, run, fixed, runner } = shared;
  const { dir: home } = run.trace.root;
  const project = projectOf(fixed.trace.input as KustomizeInput, runner);
  const isOutside = (path: string): boolean => /^\.\.(\/|$)/.test(relativePath(home, path));
  const changed = Object.keys(fix.changes).filter(isOutside);
  const readers = new Set(project.readersOf(changed).map(({ dir }) => dir));
  const affected = project.foldersOf(home).filter(({ dir }) => readers.has(dir));
  const copied = affected.filter(({ dir }) => isOutside(dir));

  const taken = new Set<string>();
  const newPaths = new Map<string, string>();
  const newPathOf = (path: string): string => newPaths.get(path) ?? path;
  for (const { dir } of copied) if (!newPaths.has(dir)) newPaths.set(dir, freePath(shared, dir, taken));
  const files = new Set<string>();
  for (const folder of copied) {
    for (const file of filesOf(folder).filter((path) => folder.dir === '.' || isWithin(path, folder.dir))) {
      newPaths.set(file, joinPath(newPathOf(folder.dir), relativePath(folder.dir, file)));
      files.add(file);
    }
  }
  // Without load restrictions, a kustomization may name a file in another folder.
  const looseFiles = editedOutside(fix.changes, run.trace.input).filter(
    (file) => !files.has(file) && fix.changes[file],
  );
  for (const file of looseFiles) {
    newPaths.set(file, freePath(shared, file, taken));
    files.add(file);
  }

  const references = affected
    .flatMap((folder) => folder.references)
    .filter(({ file }) => !isOutside(file) || files.has(file));
  const links = changesOf(relinked(references, newPathOf));
  const texts = withChanges(fixed.trace.input.files, links);
  const copies = [...files].map((file) => [newPathOf(file), contentIn(texts, file)] as const);
  if (!copies.every((copy): copy is [string, string] => typeof copy[1] === 'string')) return undefined;
  const own = Object.entries({ ...fix.changes, ...links }).filter(([path]) => !isOutside(path));
  const entries = references.filter(({ file, target }) => !isOutside(file) && newPaths.has(target));
  return {
    title: `${fix.title}, in a copy of ${listed([...new Set(entries.map(({ path }) => code(path)))])}`,
    changes: Object.fromEntries([...own, ...copies]),
    note: `The copy is in ${overlayName(run)}, and will not follow later changes to the original.`,
  };
}

function filesOf({ dir, kustomizations, standIns, references }: Folder): string[] {
  const named = references.filter(({ found, from }) => found === 'file' && from === dir).map(({ target }) => target);
  return [...kustomizations, ...standIns, ...named];
}
