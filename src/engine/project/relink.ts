import { joinPath, relativePath } from '../kustomize/files/paths.ts';
import { isRemote } from '../kustomize/files/remote.ts';
import { type Edit, replaceText } from '../yaml/edit/index.ts';
import type { Reference } from './folders.ts';

/** The edits that update path entries after files or folders have moved. */
export function relinked(references: readonly Reference[], newPathOf: (path: string) => string): Edit[] {
  return references.flatMap(({ at, path, from, target }) => {
    if (isRemote(path)) return [];
    const [newFrom, newTarget] = [newPathOf(from), newPathOf(target)];
    if ((newFrom === from && newTarget === target) || joinPath(newFrom, path) === newTarget) return [];
    return replaceText(at, at.text.length - path.length, at.text.length, relativePath(newFrom, newTarget));
  });
}
