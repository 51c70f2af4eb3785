// Flux and Argo CD take whole folders, and find variables anywhere, so their builds need the whole repository.
import type { Files } from '../engine/api.ts';
import { isKustomization, joinPath } from '../engine/exports/files.ts';
import type { Disk } from './disk.ts';

const SKIPPED_FOLDERS = new Set(['.git', 'node_modules']);
const MAY_BE_DEPLOYED = /\.(?:ya?ml|json|jsonnet)$|^\.sourceignore$/;

/** Every manifest in and below these folders, with all the files that their kustomizations name, ignored or not. */
export function repositoryFiles(
  disk: Disk,
  roots: readonly string[],
  isIgnored?: (path: string, folder: boolean) => boolean,
): Files {
  const files = new Set<string>();
  const folders = new Set(roots.map((root) => joinPath(root)));
  for (const folder of folders) {
    for (const name of disk.list(folder)) {
      const found = SKIPPED_FOLDERS.has(name) ? undefined : disk.find(joinPath(folder, name));
      if (found && isIgnored?.(joinPath(folder, name), found.folder)) continue;
      // A link is followed only as far as a kustomization asks, since it may lead to the whole disk.
      if (found?.folder && found.path === joinPath(folder, name)) folders.add(found.path);
      else if (found && !found.folder && MAY_BE_DEPLOYED.test(name)) files.add(found.path);
      if (found && isKustomization(name)) for (const file of disk.reach(folder).files) files.add(file);
    }
  }
  return disk.filesOf({ files, folders });
}
