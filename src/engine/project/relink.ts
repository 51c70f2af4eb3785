import { attempt, Stop } from '../failure.ts';
import { groupBy } from '../group.ts';
import { baseName, joinPath, relativePath } from '../kustomize/files/paths.ts';
import { isRemote } from '../kustomize/files/remote.ts';
import { changesOf, type Edit, replaceSpan, replaceText } from '../yaml/edit/index.ts';
import type { Scalar } from '../yaml/node.ts';
import { readDocuments } from '../yaml/read.ts';
import type { Reference } from './folders.ts';

type NewPathOf = (path: string) => string;

/** The edits that update path entries after files or folders have moved. */
export function relinked(references: readonly Reference[], newPathOf: NewPathOf): Edit[] {
  return byEntry(references).flatMap((readings) => {
    const [text, ...others] = readings.map((reference) => newTextOf(reference, newPathOf));
    const { at, path } = readings[0] as Reference;
    if (text === undefined || text === path || others.some((other) => other !== text)) return [];
    return isInYaml(at) ? replaceText(at, at.text.length - path.length, at.text.length, text) : replaceSpan(at, text);
  });
}

/**
 * Groups references by the entry that they come from. An entry in a plugin config resolves to a different file for each
 * kustomization that runs it, and an edit must be right for all of them.
 */
export function byEntry(references: readonly Reference[]): Reference[][] {
  return [...groupBy(references, ({ file, at }) => [file, at.source?.host?.start, at.start].join('\0')).values()];
}

/** The new text of each file that holds one of the entries. A file that cannot be edited is skipped. */
export function editedFiles(
  references: readonly Reference[],
  editsOf: (references: readonly Reference[]) => Edit[],
): [path: string, text: string][] {
  return [...groupBy(references, ({ file }) => file).values()].flatMap(
    (inFile) => Object.entries(changesOf(editsOf(inFile))) as [string, string][],
  );
}

function newTextOf({ at, path, names, from, target, found }: Reference, newPathOf: NewPathOf): string {
  if (isRemote(path) || (found === 'missing' && (names === 'unknown' || /^(\/|\.\.(\/|$))/.test(target)))) return path;
  // A repository's root stays where it is when the kustomization in it moves.
  const [newFrom, newTarget] = [names === 'deployed' && from === '.' ? from : newPathOf(from), newPathOf(target)];
  if ((newFrom === from && newTarget === target) || joinPath(newFrom, path) === newTarget) return path;
  // Without `key=`, a generator uses the file's name as the key. Write the old name as the key, to keep it.
  const losesKey = names === 'keyed-file' && at.text === path && baseName(path) !== baseName(newTarget);
  if (names === 'deployed' && path.startsWith('./')) return `./${relativePath(newFrom, newTarget)}`;
  return (losesKey ? `${baseName(path)}=` : '') + relativePath(newFrom, newTarget);
}

function isInYaml({ source }: Scalar): boolean {
  return source !== null && !(attempt(() => readDocuments(source)) instanceof Stop);
}
