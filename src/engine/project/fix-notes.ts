// The notes about other builds that the page and the command show beside a fix.
import type { Fix } from '../api.ts';
import { code, listed } from '../words.ts';

type Effects = Pick<Fix, 'alsoChanges' | 'alsoFixes' | 'unchecked' | 'sharedFiles'>;

/** Whether the fix changes, or may change, another build. Such a fix is never the highlighted choice. */
export function risksOtherBuilds({ alsoChanges, unchecked }: Effects): boolean {
  return alsoChanges !== undefined || unchecked !== undefined;
}

/** The warning for a fix that `risksOtherBuilds`. */
export function otherBuildsWarning({ alsoChanges, unchecked }: Effects): string | undefined {
  const sentences = [
    alsoChanges && `Also changes ${named(alsoChanges)}.`,
    unchecked && `May also change ${named(unchecked)}, which ${unchecked.length > 1 ? 'do' : 'does'} not build here.`,
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}

/** The note about the other builds that a fix also repairs, and the shared files that it edits. */
export function otherBuildsNote({ alsoFixes, sharedFiles = [] }: Effects): string | undefined {
  const [what, them] = sharedFiles.length > 1 ? ['the shared files', 'them'] : ['the shared file', 'it'];
  const sentences = [
    alsoFixes && `Also applies to ${named(alsoFixes)}, which ${alsoFixes.length > 1 ? 'fail' : 'fails'} too.`,
    sharedFiles.length > 0 &&
      `Edits ${what} ${listed(sharedFiles.map(code))}. Any other overlay that uses ${them} was not checked.`,
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}

function named(ids: readonly string[]): string {
  return listed(ids.map((id) => (id === '.' ? 'the top folder' : code(id))));
}
