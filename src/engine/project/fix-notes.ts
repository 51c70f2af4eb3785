// The notes about other builds that the page and the command show beside a fix.
import type { Fix } from '../api.ts';
import { code, listed } from '../words.ts';

export function alsoChangesNote({ alsoChanges }: Pick<Fix, 'alsoChanges'>): string | undefined {
  return alsoChanges && `Also changes ${listed(alsoChanges.map((id) => (id === '.' ? 'the top folder' : code(id))))}.`;
}

export function sharedFilesNote({ sharedFiles }: Pick<Fix, 'sharedFiles'>): string | undefined {
  if (!sharedFiles?.length) return undefined;
  const [what, them] = sharedFiles.length > 1 ? ['the shared files', 'them'] : ['the shared file', 'it'];
  return `Edits ${what} ${listed(sharedFiles.map(code))}. Any other overlay that uses ${them} was not checked.`;
}
