import { type FormEvent, type ReactNode, useId, useState } from 'react';
import { baseName, isKustomization, joinPath } from '../../engine/exports/files.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { useStore } from '../store/store.ts';
import type { Role } from '../store/tabs.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Notice } from '../ui/Notice.tsx';
import { addFile, type Naming, renameFile, useNaming } from './file-actions.ts';

const NEW_FILES: Record<Role, { title: string; description: string }> = {
  Kustomization: {
    title: 'New kustomization',
    description: 'In a new folder, it starts as an overlay of the one that is built now.',
  },
  Resources: { title: 'New resource file', description: 'It is added to the resources of the kustomization.' },
  Patches: { title: 'New patch file', description: 'It is added to the patches of the kustomization.' },
};

const RENAME = { title: 'Rename or move', description: 'The kustomizations that name this file follow it.' };

export default function NameDialog({ naming }: { naming: Naming }): ReactNode {
  const form = useId();
  const [{ workspace }] = useState(useStore.getState);
  const [typed, setTyped] = useState(() => ('add' in naming ? freshPath(workspace, naming.add) : naming.rename));
  const path = joinPath(typed.trim());
  const isUnchanged = 'rename' in naming && path === naming.rename;
  const objection = isUnchanged ? undefined : objectionTo(typed.trim(), workspace, naming);
  const close = (): void => useNaming.setState({ naming: undefined });

  const submit = async (event: FormEvent): Promise<void> => {
    event.preventDefault();
    if (objection) return;
    close();
    if ('add' in naming) await addFile(path, naming.add);
    else if (!isUnchanged) await renameFile(naming.rename, path);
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
    <Dialog {...('add' in naming ? NEW_FILES[naming.add] : RENAME)} footer={footer} onClose={close}>
      <form id={form} style={{ display: 'grid' }} onSubmit={submit}>
        <input
          className="field"
          aria-label="Path"
          aria-invalid={objection !== undefined}
          spellCheck={false}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
      </form>
      {objection && (
        <Notice tone="error" role="alert">
          {objection}
        </Notice>
      )}
    </Dialog>
  );
}

function freshPath({ files, dir }: Workspace, role: Role): string {
  const hasKustomization = Object.keys(files).some(
    (path) => isKustomization(path) && path === joinPath(dir, baseName(path)),
  );
  if (role === 'Kustomization' && !hasKustomization) return joinPath(dir, 'kustomization.yaml');
  for (let copy = 1; ; copy++) {
    const suffix = copy === 1 ? '' : `-${copy}`;
    const paths = {
      Kustomization: joinPath(dir, dir === '.' ? '' : '..', `overlay${suffix}`, 'kustomization.yaml'),
      Resources: joinPath(dir, `resource${suffix}.yaml`),
      Patches: joinPath(dir, `patch${suffix}.yaml`),
    };
    if (!Object.hasOwn(files, paths[role])) return paths[role];
  }
}

function objectionTo(typed: string, { files }: Workspace, naming: Naming): string | undefined {
  const path = joinPath(typed);
  if (path === '.' || typed.endsWith('/')) return 'Give the file a name.';
  if (/^(\/|\.\.(\/|$))|\\/.test(path)) return 'Write a path inside the workspace, such as base/app.yaml.';
  if ('add' in naming && naming.add === 'Kustomization' && !isKustomization(path))
    return 'A kustomization is named kustomization.yaml.';
  const clash = Object.keys(files).find((other) => `${path}/`.startsWith(`${other}/`) || other.startsWith(`${path}/`));
  return clash === undefined ? undefined : `${clash} already exists.`;
}
