// Moves or renames a file or a folder, so that every path entry still leads to the same thing.
import type { FileContent } from '../../api.ts';
import { isKustomization } from '../../kustomize/files/file-names.ts';
import { dirName, joinPath, relativePath } from '../../kustomize/files/paths.ts';
import type { KustomizeInput } from '../../kustomize/stage.ts';
import type { Runner } from '../../trace/trace.ts';
import { code } from '../../words.ts';
import { projectOf } from '../cache.ts';
import type { Project } from '../project.ts';
import { editedFiles, relinked } from '../relink.ts';
import { type FileChange, isAtOrBelow, objectionToPath, outcomeOf } from './file-change.ts';

export function objectionToMove(paths: readonly string[], from: string, to: string): string | undefined {
  const staying = paths.filter((path) => !isAtOrBelow(path, from));
  return objectionToPath(to, staying);
}

/** `from` and `to` must be clean, and accepted by `objectionToMove`. */
export function movePath(input: KustomizeInput, from: string, to: string, runner: Runner): FileChange {
  const project = projectOf(input, runner);
  const paths = Object.keys(input.files);
  const rebased = (path: string): string => (isAtOrBelow(path, from) ? to + path.slice(from.length) : path);
  const changesFolder = paths.includes(from) && isKustomization(from) && isKustomization(to);
  const carried = changesFolder ? carriedBy(project, input, dirName(from), to) : [];
  const named = paths.filter((path) => isAtOrBelow(path, from)).map((path) => [path, rebased(path)] as const);
  const moved = new Map([...carried, ...named]);
  // If a kustomization moves to another folder, entries that list its old folder must follow it.
  const newPathOf = (path: string): string =>
    moved.get(path) ?? (changesFolder && path === dirName(from) ? dirName(to) : rebased(path));

  const texts = editedFiles(project.references, (references) => relinked(references, newPathOf));
  const changes = Object.fromEntries<FileContent | null>([
    ...[...moved.keys()].map((path) => [path, null] as const),
    ...[...moved].map(([old, path]) => [path, input.files[old] as FileContent] as const),
    ...texts.map(([path, text]) => [newPathOf(path), text] as const),
  ]);
  const notes = [`The files that it lists move with it, as kustomize reads none outside ${code(dirName(to))}.`].filter(
    () => carried.length > 0,
  );
  return {
    ...outcomeOf(changes, input, runner, newPathOf),
    moved,
    edited: texts.map(([path]) => newPathOf(path)),
    notes,
  };
}

/** The files that must move with a kustomization because of the load restriction, each with its new path. */
function carriedBy(project: Project, input: KustomizeInput, oldDir: string, to: string): [string, string][] {
  const newDir = dirName(to);
  const folders = project.foldersOf(oldDir);
  const listed = folders
    .flatMap(({ references }) => references)
    .filter(({ from, found, target }) => from === oldDir && found === 'file' && isAtOrBelow(target, oldDir))
    .map(({ target }) => target)
    .filter((target) => !isAtOrBelow(target, newDir) && input.loadRestrictor !== 'LoadRestrictionsNone');
  const taken = [...Object.keys(input.files), to];
  return [...new Set([...listed, ...(folders[0]?.standIns ?? [])])]
    .map((path): [string, string] => [path, joinPath(newDir, relativePath(oldDir, path))])
    .filter(([, path]) => objectionToPath(path, taken) === undefined);
}
