import { projectOf } from '../../../engine/exports/project.ts';
import { type ListedBuild, listBuilds } from '../../../workspace/builds.ts';
import type { Context } from '../context.ts';

export function builds({ workspace, run }: Context): ListedBuild[] {
  return listBuilds(workspace, run);
}

/** The objects whose builds go through the folder that is built. */
export function deployers(context: Context): ListedBuild[] {
  const { files, dir, sources, variables } = context.workspace;
  const project = projectOf({ tool: 'gitops', files, via: [], sources, variables }, context.run);
  const ids = new Set(project.deployersOf(dir).map(({ id }) => id));
  return builds(context).filter(({ id, object }) => ids.has(id) && object?.dirs.length);
}
