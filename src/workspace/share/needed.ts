import type { Files, Result } from '../../engine/api.ts';
import { isWithin } from '../../engine/exports/files.ts';
import { reachIn } from '../../engine/exports/project.ts';
import type { Workspace } from '../workspace.ts';

/**
 * The files that a build reads. One that fails stops early, so there they are all that it names:
 * whoever fixes it will need the rest.
 */
export function neededFiles({ files, dir }: Workspace, { exit, trace }: Result): Set<string> {
  const builds = trace.cluster?.commands.flatMap((command) => command.builds.filter((run) => run.exit !== 0));
  const failed = builds?.map((run) => run.trace.root.dir) ?? (exit === 0 ? [] : [dir]);
  return new Set([...trace.filesRead, ...failed.flatMap((folder) => [...reachIn(files, folder).files])]);
}

/** Whether the build fails and names something that is not here, such as a remote base, which could hold Secrets. */
export function lacksResources({ mode, files, dir }: Workspace, [result]: Result[]): boolean {
  if (mode !== 'kustomize' || result?.exit === 0) return false;
  return result?.trace.stop?.failure.kind === 'needs-stand-in' || reachIn(files, dir).missing.size > 0;
}

/** A workspace has no empty folders, and kustomize tells a folder without a kustomization from one that is missing. */
export function withFoldersKept({ files, dir }: Workspace, kept: Files): Files {
  const paths = Object.keys(kept);
  const emptied = [...reachIn(files, dir).folders].filter(
    (folder) => folder !== '.' && !paths.some((path) => isWithin(path, folder)),
  );
  return { ...kept, ...Object.fromEntries(emptied.map((folder) => [`${folder}/.keep`, ''])) };
}
