import { type FocusEvent, type FormEvent, type ReactNode, useId, useRef, useState } from 'react';
import { baseName, dirName, isKustomization, joinPath } from '../../engine/exports/files.ts';
import type { NewFile } from '../../engine/exports/project.ts';
import { objectionToMove, objectionToPath } from '../../engine/exports/project.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { useStore } from '../store/store.ts';
import type { Role } from '../store/tabs.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Notice } from '../ui/Notice.tsx';
import { buildableDirs, pathsOf } from '../ui/paths.ts';
import type { FileAction } from '../worker/methods/files.ts';
import { ChangePreview } from './ChangePreview.tsx';
import { type Naming, useNaming } from './file-actions.ts';
import { perform } from './perform.ts';

const NEW_FILES: Record<Role, { kind: NewFile; title: string; description: string }> = {
  Kustomization: {
    kind: 'kustomization',
    title: 'New kustomization',
    description: 'Its folder becomes the one that is built.',
  },
  Resources: {
    kind: 'resources',
    title: 'New resource file',
    description: 'The nearest kustomization above it lists it.',
  },
  Patches: { kind: 'patches', title: 'New patch file', description: 'The nearest kustomization above it lists it.' },
};

const RENAME = {
  title: 'Rename or move',
  description: 'The entries that name it follow. End with / to move it into a folder.',
};

const ON_CLUSTER = {
  add: 'A command can then name it, as in kubectl apply -f.',
  rename: 'The commands that name it follow. End with / to move it into a folder.',
};

export default function NameDialog({ naming }: { naming: Naming }): ReactNode {
  const form = useId();
  const [{ workspace }] = useState(useStore.getState);
  const [first] = useState(() => ('add' in naming ? freshPath(workspace, naming.add, naming.folder) : naming.rename));
  const [typed, setTyped] = useState(first);
  const action = actionFor(naming, typed.trim(), baseName(first));
  const isUnchanged = action.verb === 'move' && action.to === action.path;
  const objection = isUnchanged ? undefined : objectionTo(action, pathsOf(workspace.files));
  const { title, description } = 'add' in naming ? NEW_FILES[naming.add] : RENAME;
  const close = (): void => useNaming.setState({ naming: undefined });

  const submit = async (event: FormEvent): Promise<void> => {
    event.preventDefault();
    if (objection) return;
    close();
    if (!isUnchanged) await perform(action, 'add' in naming ? naming.add : undefined);
  };

  // The dialog selects all the text right after it gives the focus.
  const hadFocus = useRef(false);
  const selectName = ({ target }: FocusEvent<HTMLInputElement>): void => {
    if (!hadFocus.current) queueMicrotask(() => target.setSelectionRange(...nameRangeIn(first)));
    hadFocus.current = true;
  };

  const footer = (
    <>
      <Button onClick={close}>Cancel</Button>
      <Button variant="primary" type="submit" form={form} disabled={objection !== undefined}>
        {'add' in naming ? 'Add' : 'Rename'}
      </Button>
    </>
  );
  return (
    <Dialog
      title={title}
      description={workspace.mode === 'cluster' ? ON_CLUSTER['add' in naming ? 'add' : 'rename'] : description}
      footer={footer}
      onClose={close}
    >
      <form id={form} style={{ display: 'grid' }} onSubmit={submit}>
        <input
          className="field"
          aria-label="Path"
          aria-invalid={objection !== undefined}
          spellCheck={false}
          autoCapitalize="off"
          value={typed}
          onFocus={selectName}
          onChange={({ target }) => setTyped(target.value)}
        />
      </form>
      <div className="change-preview">
        {objection ? (
          <Notice tone="error" role="alert">
            {objection}
          </Notice>
        ) : (
          !isUnchanged && <ChangePreview action={action} />
        )}
      </div>
    </Dialog>
  );
}

/** A path that ends with a slash is a folder for `name`. So is one without an extension, for a new kustomization. */
function actionFor(naming: Naming, typed: string, name: string): FileAction {
  const wantsKustomization = 'add' in naming && naming.add === 'Kustomization';
  const isFolder =
    typed.endsWith('/') || (wantsKustomization && /(^|\/)[^./]+$/.test(typed) && !isKustomization(typed));
  const path = joinPath(typed, isFolder ? name : '');
  if ('add' in naming) return { verb: 'add', path, kind: NEW_FILES[naming.add].kind };
  return { verb: 'move', path: naming.rename, to: path };
}

function objectionTo(action: FileAction, paths: readonly string[]): string | undefined {
  if (action.verb === 'move') return objectionToMove(paths, action.path, action.to);
  const isMisnamed = action.verb === 'add' && action.kind === 'kustomization' && !isKustomization(action.path);
  return (
    objectionToPath(action.path, paths) ?? (isMisnamed ? 'A kustomization is named kustomization.yaml.' : undefined)
  );
}

/** The part that is most often typed over: a file's name without its extension, or a kustomization's folder. */
function nameRangeIn(path: string): [start: number, end: number] {
  const named = isKustomization(path) ? path.replace(/\/?[^/]+$/, '') : path.replace(/(?<=[^/])\.\w+$/, '');
  return [named.lastIndexOf('/') + 1, named.length];
}

function freshPath({ files, dir }: Workspace, role: Role, folder = dir): string {
  const paths = pathsOf(files);
  if (role === 'Kustomization' && !buildableDirs(paths).includes(folder)) return joinPath(folder, 'kustomization.yaml');
  for (let copy = 1; ; copy++) {
    const suffix = copy === 1 ? '' : `-${copy}`;
    const fresh = {
      Kustomization: joinPath(dirName(folder), `overlay${suffix}`),
      Resources: joinPath(folder, `resource${suffix}.yaml`),
      Patches: joinPath(folder, `patch${suffix}.yaml`),
    }[role];
    const isTaken = paths.some((path) => `${path}/`.startsWith(`${fresh}/`));
    if (!isTaken) return role === 'Kustomization' ? `${fresh}/kustomization.yaml` : fresh;
  }
}
