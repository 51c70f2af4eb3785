import type { Build, Project } from '../project.ts';
import { isAtOrBelow } from './file-change.ts';

/** The kustomization that is closest above a path. */
export function enclosingBuild(builds: readonly Build[], path: string): Build | undefined {
  const depthOf = ({ dir }: Build): number => (dir === '.' ? 0 : dir.length);
  return builds.filter(({ dir }) => isAtOrBelow(path, dir)).sort((a, b) => depthOf(b) - depthOf(a))[0];
}

/**
 * Picks the build to show for a file: the one in `dir` if it reads the file, else the nearest one above the file, else
 * any that reads it.
 */
export function buildShowing(project: Project, path: string, dir = '.'): Build | undefined {
  const readers = project.readersOf([path]);
  const standalone = readers.filter(({ role }) => role === 'top-level' || role === 'base');
  return readers.find(({ id }) => id === project.idOf(dir)) ?? enclosingBuild(standalone, path) ?? readers[0];
}
