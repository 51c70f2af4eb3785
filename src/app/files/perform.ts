// Adds, moves or deletes a file or a folder, as one undo step. The worker computes the changes.

import type { Files } from '../../engine/api.ts';
import { isKustomization } from '../../engine/exports/files.ts';
import { withContents } from '../../engine/exports/project.ts';
import { code } from '../../engine/exports/support.ts';
import { fileOfVia, withFileOfVia } from '../../workspace/build-choice.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { change, reveal } from '../store/actions.ts';
import { call } from '../store/client.ts';
import { offerUndo } from '../store/offer-undo.ts';
import { useStore } from '../store/store.ts';
import { type Role, showFile, useTabs } from '../store/tabs.ts';
import { toast } from '../ui/toast.ts';
import type { FileAction } from '../worker/methods/files.ts';
import { effectsText } from './wording.ts';

const TITLES = { add: 'Add', move: 'Rename', delete: 'Delete' };

/** `role` is the editor that a new file opens in. */
export async function perform(action: FileAction, role?: Role): Promise<void> {
  const { verb, path } = action;
  const { workspace, session } = useStore.getState();
  const planned = await call('fileChange', action).catch((error: Error) => {
    toast(`Could not ${TITLES[verb].toLowerCase()} ${code(path)}, so nothing has changed. ${error.message}`, {
      tone: 'error',
      action: { label: 'Try again', run: () => useStore.getState().session === session && void perform(action, role) },
    });
  });
  if (!planned || useStore.getState().session !== session) return;
  // The plan holds whole texts, which would wipe out what was typed in the meantime.
  if (useStore.getState().workspace.files !== workspace.files) return perform(action, role);

  const { changes, dir, moved, edited, effects } = planned;
  const { roles, active } = useTabs.getState();
  const files = withContents(workspace.files, changes);
  // A new file in another overlay shows that overlay.
  const via = verb === 'add' && dir !== workspace.dir ? undefined : viaAfter(workspace, files, moved);
  change(`${TITLES[verb]} ${path}`, { files, dir, via });
  for (const old of Object.values(active)) {
    const now = moved.get(old);
    if (now !== undefined) showFile(now, isKustomization(old) === isKustomization(now) ? roles.get(old) : undefined);
  }

  if (action.verb === 'add') {
    showFile(path, isKustomization(path) ? undefined : role);
    reveal({ file: path, line: 1 });
    const harm = effects.filter(({ outcome }) => outcome === 'fails');
    if (harm.length > 0) offerUndo(`Added ${code(path)}. ${effectsText(harm, 'did')}`);
  } else {
    const entries = edited.length > 0 ? ' and the entries that named it' : '';
    const done = action.verb === 'move' ? `Moved to ${code(action.to)}.` : `Deleted ${code(path)}${entries}.`;
    const told = effects.filter(({ outcome }) => action.verb === 'move' || outcome !== 'gone');
    offerUndo(`${done} ${effectsText(told, 'did')}`.trim());
  }
}

/** The chain follows its first file, and ends with it. */
function viaAfter({ via }: Workspace, files: Files, moved: ReadonlyMap<string, string>): Workspace['via'] {
  if (!via) return undefined;
  const file = moved.get(fileOfVia(via));
  if (file !== undefined) return withFileOfVia(via, file);
  return Object.hasOwn(files, fileOfVia(via)) ? via : undefined;
}
