import type { Files } from '../../engine/api.ts';
import { dirName, isKustomization } from '../../engine/exports/files.ts';
import { memoize } from '../../engine/exports/support.ts';

/** The last two parts of a path, which are usually enough to identify it. */
export function lastTwoSteps(path: string): string {
  return path.split('/').slice(-2).join('/');
}

export const pathsOf = memoize((files: Files): readonly string[] => Object.keys(files));

/** The folders that hold a kustomization, in order. */
export function buildableDirs(paths: readonly string[]): string[] {
  return [...new Set(paths.filter(isKustomization).map(dirName))].sort();
}
