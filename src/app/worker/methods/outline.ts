import { createFileCache, isKustomization } from '../../../engine/exports/files.ts';
import type { Reference } from '../../../engine/exports/project.ts';
import { Project } from '../../../engine/exports/project.ts';
import type { Role } from '../../store/tabs.ts';
import type { Context } from '../context.ts';

// Not that of `projectOf`, which would load the code for Flux and Argo CD before the first output.
const cache = createFileCache();

const CHANGES_RESOURCES = /^(patches|transformers|replacements)/;

/** The files that the build names, each with the editor that it belongs in. It needs no build, broken or not. */
export function outline({ workspace: { files, dir } }: Context): Map<string, Role> {
  const project = new Project({ files }, cache);
  const references = project.foldersOf(dir).flatMap((folder) => folder.references);
  const patches = patchesAmong(references);
  const roleOf = (path: string): Role =>
    isKustomization(path) ? 'Kustomization' : patches.has(path) ? 'Patches' : 'Resources';
  return new Map([...project.reach(dir).files].map((path) => [path, roleOf(path)]));
}

/** The files that any kustomization of the workspace uses as patches. */
export function patchFiles({ workspace: { files } }: Context): Set<string> {
  return patchesAmong(new Project({ files }, cache).references);
}

function patchesAmong(references: readonly Reference[]): Set<string> {
  return new Set(references.filter(({ field }) => CHANGES_RESOURCES.test(field)).map(({ target }) => target));
}
