import { createFileCache, isKustomization, SCRIPT_FILE } from '../../../engine/exports/files.ts';
import type { Reference } from '../../../engine/exports/project.ts';
import { Project } from '../../../engine/exports/project.ts';
import type { Role } from '../../store/tabs.ts';
import type { Context } from '../context.ts';

// Not that of `projectOf`, which would load the code for Flux and Argo CD before the first output.
const cache = createFileCache();

const CHANGES_RESOURCES = /^(patches|transformers|replacements)/;

/**
 * The files that the build names, each with the editor that it belongs in. A folder needs no build for this, broken or
 * not. A Flux or Argo CD object comes first among the kustomizations.
 */
export async function outline(context: Context): Promise<Map<string, Role>> {
  const { mode, files, dir, via } = context.workspace;
  if (mode === 'cluster')
    return new Map(Object.keys(files).flatMap((path) => (path === SCRIPT_FILE ? [] : [[path, 'Resources']])));
  const { objects, dirs, own } = via
    ? (await import('../deployed-files.ts')).deployedFiles(context.current().trace, context.workspace)
    : { objects: [], dirs: [dir], own: [] };
  const project = new Project({ files }, cache);
  const references = dirs.flatMap((one) => project.foldersOf(one)).flatMap((folder) => folder.references);
  const patches = patchesAmong(references);
  const roleOf = (path: string): Role =>
    isKustomization(path) || objects.includes(path) ? 'Kustomization' : patches.has(path) ? 'Patches' : 'Resources';
  const paths = [...objects.slice(0, 1), ...dirs.flatMap((one) => [...project.reach(one).files]), ...own, ...objects];
  return new Map(paths.map((path) => [path, roleOf(path)]));
}

/** The files that any kustomization of the workspace uses as patches. */
export function patchFiles({ workspace: { files } }: Context): Set<string> {
  return patchesAmong(new Project({ files }, cache).references);
}

function patchesAmong(references: readonly Reference[]): Set<string> {
  return new Set(references.filter(({ field }) => CHANGES_RESOURCES.test(field)).map(({ target }) => target));
}
