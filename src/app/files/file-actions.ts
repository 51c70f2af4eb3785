import { Download, Pencil, Play, Trash2 } from 'lucide-react';
import { create } from 'zustand';
import type { Fix } from '../../engine/api.ts';
import { baseName, contentIn, dirName, isKustomization, withChanges } from '../../engine/exports/files.ts';
import { change, configure, reveal } from '../store/actions.ts';
import { call } from '../store/client.ts';
import { offerUndo } from '../store/offer-undo.ts';
import { useStore } from '../store/store.ts';
import { type Role, showFile, useTabs } from '../store/tabs.ts';
import { download } from '../ui/download.ts';
import type { MenuItem } from '../ui/Menu.tsx';

export type Naming = { readonly add: Role } | { readonly rename: string };

/** What the dialog that asks for a path is open for. */
export const useNaming = create<{ naming?: Naming }>(() => ({}));

export function askToAdd(role: Role): void {
  useNaming.setState({ naming: { add: role } });
}

export function askToRename(path: string): void {
  useNaming.setState({ naming: { rename: path } });
}

export function fileMenu(path: string): MenuItem[] {
  const save = (): void => download(baseName(path), contentIn(useStore.getState().workspace.files, path) ?? '');
  return [
    ...(isKustomization(path)
      ? [{ label: 'Build this folder', icon: Play, onSelect: () => configure({ dir: dirName(path) }) }]
      : []),
    { label: 'Rename or move', icon: Pencil, onSelect: () => askToRename(path) },
    { label: 'Download', icon: Download, onSelect: save },
    { label: 'Delete', icon: Trash2, onSelect: () => deleteFile(path) },
  ];
}

export async function addFile(path: string, role: Role): Promise<void> {
  const changes = await wiring(() => call('wireIn', path, role));
  change(`Add ${path}`, { files: withChanges(useStore.getState().workspace.files, { [path]: '', ...changes }) });
  showFile(path, role);
  reveal({ file: path, line: 1 });
}

export async function renameFile(from: string, to: string): Promise<void> {
  const changes = await wiring(() => call('rewire', from, to));
  const { files, dir } = useStore.getState().workspace;
  const role = useTabs.getState().roles.get(from);
  const moved = withChanges({ ...files, [to]: contentIn(files, from) ?? '' }, { ...changes, [from]: null });
  change(`Rename ${from}`, {
    files: moved,
    ...(isKustomization(from) && dirName(from) === dir && { dir: dirName(to) }),
  });
  showFile(to, isKustomization(from) === isKustomization(to) ? role : undefined);
}

export async function deleteFile(path: string): Promise<void> {
  const changes = await wiring(() => call('rewire', path, null));
  change(`Delete ${path}`, { files: withChanges(useStore.getState().workspace.files, { ...changes, [path]: null }) });
  offerUndo(`Deleted ${path}${Object.keys(changes).length > 0 ? ' and the entries that named it' : ''}.`);
}

/** Edits to the kustomizations are whole texts, so they are dropped if anything was typed while the worker made them. */
async function wiring(ask: () => Promise<Fix['changes']>): Promise<Fix['changes']> {
  const { files } = useStore.getState().workspace;
  const changes = await ask().catch(() => ({}));
  return files === useStore.getState().workspace.files ? changes : {};
}
