import type { Files } from '../../engine/api.ts';
import { dirName, isKustomization } from '../../engine/exports/files.ts';
import { memoize } from '../../engine/exports/support.ts';

/** A file's name and its folder's, which is short and most often enough to tell it by. */
export function lastTwoSteps(path: string): string {
  return path.split('/').slice(-2).join('/');
}

export const pathsOf = memoize((files: Files): readonly string[] => Object.keys(files));

/** The folders that hold a kustomization, in order. */
export function buildableDirs(paths: readonly string[]): string[] {
  return [...new Set(paths.filter(isKustomization).map(dirName))].sort();
}
