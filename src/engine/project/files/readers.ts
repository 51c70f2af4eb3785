import type { Build, Project } from '../project.ts';
import { isAtOrBelow } from './file-change.ts';

/** The kustomization that is closest above a path. */
export function enclosingBuild(builds: readonly Build[], path: string): Build | undefined {
  const depthOf = ({ dir }: Build): number => (dir === '.' ? 0 : dir.length);
  return builds.filter(({ dir }) => isAtOrBelow(path, dir)).sort((a, b) => depthOf(b) - depthOf(a))[0];
}

/** The build to see a file's effect in: the one in `dir` if that reads it, else its own, else one that uses that. */
export function buildShowing(project: Project, path: string, dir = '.'): Build | undefined {
  const readers = project.readersOf([path]);
  const standalone = readers.filter(({ role }) => role === 'top-level' || role === 'base');
  return readers.find(({ id }) => id === project.idOf(dir)) ?? enclosingBuild(standalone, path) ?? readers[0];
}
