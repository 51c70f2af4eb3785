import { confined } from '../../workspace/confine.ts';
import { FOLDER_FRAGMENT, FOLDER_PATH, type ServedFolder } from '../../workspace/link/fragment.ts';
import { readLink } from '../../workspace/link/link.ts';
import { fromPayload } from '../../workspace/link/payload.ts';
import { nameOf } from '../../workspace/name.ts';
import { Refusal } from '../../workspace/refusal.ts';
import type { Opened } from '../store/store.ts';

/** Reads the workspace from a share link, or from the address that `patchlab DIR` prints. */
export async function readLinked(fragment: string): Promise<Opened> {
  if (fragment.startsWith(FOLDER_FRAGMENT)) return fetchFolder(fragment.slice(FOLDER_FRAGMENT.length));
  const workspace = confined(readLink(fragment));
  return { workspace, owner: { kind: 'link', name: nameOf(workspace) } };
}

async function fetchFolder(key: string): Promise<Opened> {
  const response = await fetch(FOLDER_PATH, { headers: { authorization: `Bearer ${key}` } }).catch(() => undefined);
  if (response?.status === 500) throw new Refusal(await response.text());
  if (!response?.ok)
    throw new Refusal('This address no longer opens a folder. Run `patchlab DIR` again for a new one.');
  const { name, payload, generated, symlinks }: ServedFolder = await response.json();
  const workspace = { ...fromPayload(payload), symlinks };
  const imported = Object.fromEntries(Object.entries(workspace.files).filter(([path]) => !generated.includes(path)));
  return { workspace, owner: { kind: 'folder', name, imported } };
}
