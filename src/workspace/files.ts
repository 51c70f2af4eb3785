import type { Files } from '../engine/api.ts';
import { contentIn } from '../engine/exports/files.ts';
import { splitLines } from '../engine/exports/trace.ts';

export function onlyFiles(files: Files, keep: (path: string) => boolean): Files {
  return Object.fromEntries(Object.entries(files).filter(([path]) => keep(path)));
}

/** The paths that were added, removed or written to. Bytes count as changed unless they are the same object. */
export function changedPaths(before: Files, after: Files): string[] {
  if (before === after) return [];
  const written = Object.keys(after).filter((path) => contentIn(before, path) !== after[path]);
  return [...written, ...Object.keys(before).filter((path) => !Object.hasOwn(after, path))];
}

export function lineCount(files: Files): number {
  return Object.values(files).reduce(
    (sum, content) => sum + (typeof content === 'string' ? splitLines(content).length : 0),
    0,
  );
}
