import { isStandIn } from '../../engine/exports/files.ts';
import type { Build } from '../../engine/exports/project.ts';
import { buildShowing, projectOf } from '../../engine/exports/project.ts';
import { buildIdOf } from '../../workspace/build-choice.ts';
import type { Context } from './context.ts';

/** The build that a file belongs to. Undefined if that is the one on screen, and null if no build reads the file. */
export function otherBuildReading(context: Context, path: string): Build | null | undefined {
  const { input, filesRead, deployment } = context.current().trace;
  if (input.tool !== 'kustomize' && input.tool !== 'gitops') return undefined;
  const { dir, via } = context.workspace;
  const isOwn = filesRead.has(path) && !deployment?.parent?.run.trace.filesRead.has(path);
  if (isOwn || deployment?.object.source?.file === path) return undefined;
  const project = projectOf(input, context.run);
  const readers = project.readersOf([path]);
  // A parent reads the files of all its children, but each is about that child.
  const written = readers.find(({ deployed }) => deployed?.object.source?.file === path);
  if (!written && filesRead.has(path)) return undefined;
  const folder = buildShowing(project, path, via ? undefined : dir);
  const release = isStandIn(path) ? readers.find(({ deployed }) => deployed?.tool === 'helm-release') : undefined;
  const build = written ?? release ?? (via && readers.find(({ deployed }) => deployed)) ?? folder ?? null;
  return build?.id === buildIdOf(context.workspace) ? undefined : build;
}
