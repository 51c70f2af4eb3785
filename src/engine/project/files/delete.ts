// Deletes a file or a folder, and removes the entries that list it.
import { isKustomization } from '../../kustomize/files/file-names.ts';
import { dirName } from '../../kustomize/files/paths.ts';
import type { KustomizeInput } from '../../kustomize/stage.ts';
import type { Runner } from '../../trace/trace.ts';
import { remove } from '../../yaml/edit/index.ts';
import { projectOf } from '../cache.ts';
import type { Reference } from '../folders.ts';
import { byEntry, editedFiles } from '../relink.ts';
import { type FileChange, isAtOrBelow, outcomeOf } from './file-change.ts';

export function deletePath(input: KustomizeInput, path: string, runner: Runner): FileChange {
  const paths = Object.keys(input.files);
  const deleted = paths.filter((other) => isAtOrBelow(other, path));
  const stillBuilt = new Set(paths.filter((other) => isKustomization(other) && !isAtOrBelow(other, path)).map(dirName));
  const losesKustomization = (dir: string): boolean =>
    isKustomization(path) && dir === dirName(path) && !stillBuilt.has(dir);
  // Leave `unknown` entries alone: they only look like paths. Without its `path`, an object would deploy everything.
  const dangles = ({ names, found, target }: Reference): boolean =>
    names !== 'unknown' &&
    names !== 'deployed' &&
    found !== 'missing' &&
    (isAtOrBelow(target, path) || (names !== 'folder' && losesKustomization(target)));
  const dangling = byEntry(projectOf(input, runner).references.filter(({ file }) => !isAtOrBelow(file, path)))
    .filter((readings) => readings.every(dangles))
    .flat();
  const texts = editedFiles(dangling, (references) => references.map(({ item }) => remove(item)));
  const changes = Object.fromEntries<string | null>([...texts, ...deleted.map((file) => [file, null] as const)]);
  return { ...outcomeOf(changes, input, runner), edited: texts.map(([file]) => file) };
}
