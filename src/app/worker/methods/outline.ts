import { textIn } from '../../../engine/input.ts';
import { isKustomization } from '../../../engine/kustomize/files/file-names.ts';
import { dirName, joinPath } from '../../../engine/kustomize/files/paths.ts';
import { reach, referencesIn, treeOf } from '../../../workspace/references.ts';
import type { Role } from '../../store/tabs.ts';
import type { Context } from '../context.ts';

const CHANGES_RESOURCES = /^(patches|transformers|replacements)/;

/** The files that the build names, each with the editor that it belongs in. It needs no build, broken or not. */
export function outline({ workspace: { files, dir } }: Context): Map<string, Role> {
  const reached = [...reach(treeOf(files), dir).files];
  const patches = new Set(
    reached.filter(isKustomization).flatMap((file) =>
      referencesIn(textIn(files, file))
        .filter(({ field }) => CHANGES_RESOURCES.test(field))
        .map(({ path }) => joinPath(dirName(file), path)),
    ),
  );
  const roleOf = (path: string): Role =>
    isKustomization(path) ? 'Kustomization' : patches.has(path) ? 'Patches' : 'Resources';
  return new Map(reached.map((path) => [path, roleOf(path)]));
}
