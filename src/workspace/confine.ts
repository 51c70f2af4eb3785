import type { FileContent } from '../engine/api.ts';
import { fileOfVia, withFileOfVia } from './build-choice.ts';
import type { Workspace } from './workspace.ts';

/** Stands for each folder that `../` climbs out of, whose real name we were never told. */
const UNNAMED_FOLDER = 'work';

/**
 * The same workspace with every path inside one folder, so that it is safe to write to a disk. Paths that climb
 * keep their meaning: everything else moves down to make room for them.
 */
export function confined(workspace: Workspace): Workspace {
  const paths = Object.keys(workspace.files);
  const depth = [...paths, workspace.dir].reduce((deepest, path) => Math.max(deepest, stepsOf(path).up), 0);
  const move = (path: string): string => {
    const { up, down } = stepsOf(path);
    return [...Array<string>(depth - up).fill(UNNAMED_FOLDER), ...down].join('/');
  };
  const moved = paths.map(move);
  const folders = new Set(moved.flatMap(foldersAbove));
  const files = new Map<string, FileContent>();
  Object.values(workspace.files).forEach((content, index) => {
    const wanted = moved[index] || 'unnamed';
    let path = wanted;
    for (let copy = 2; files.has(path) || folders.has(path); copy++) path = `${wanted}-${copy}`;
    files.set(path, content);
  });
  const { dir, via, sources } = workspace;
  const folderAt = (path: string): string => move(path) || '.';
  return {
    ...workspace,
    dir: folderAt(dir),
    files: Object.fromEntries(files),
    ...(via && { via: withFileOfVia(via, move(fileOfVia(via))) }),
    ...(sources && { sources: Object.fromEntries(Object.entries(sources).map(([id, root]) => [id, folderAt(root)])) }),
  };
}

/** Outermost first, without `.`. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

function stepsOf(path: string): { up: number; down: string[] } {
  let up = 0;
  const down: string[] = [];
  // Windows climbs with backslashes too, and starts from a drive.
  for (const step of path.replace(/^[a-z]:(?=[/\\])/i, '').split(/[/\\]/)) {
    if (step === '..') up += down.pop() === undefined ? 1 : 0;
    else if (step !== '' && step !== '.') down.push(harmless(step));
  }
  return { up: Math.min(up, 32), down };
}

/** A `.git` folder would have git run the sender's commands, and no file system takes a NUL. */
function harmless(name: string): string {
  return name.replace(/^\.(?=git[. ]*$)/i, '_').replace(/\p{Cc}|\p{Cs}|(?<=^[a-z]):/giu, '_');
}
