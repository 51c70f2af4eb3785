// The Edit output and Convert buttons. Their dialogs load when they are pressed.

import { ArrowLeftRight, PencilLine } from 'lucide-react';
import { type ReactNode, Suspense, useRef, useState } from 'react';
import { isKustomization, textIn } from '../../engine/exports/files.ts';
import { useBuild } from '../store/build.ts';
import { useStore } from '../store/store.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { lazy } from '../ui/lazy.ts';

const EditOutputDialog = lazy(() => import('./EditOutputDialog.tsx'));
const ConvertDialog = lazy(() => import('./ConvertDialog.tsx'));

/** Both buttons are hidden while they would give away a lesson's answer. */
function useOffered(): boolean {
  return useStore(({ resultHidden, fixesHidden }) => !resultHidden && !fixesHidden);
}

export function EditOutputButton(): ReactNode {
  const [open, setOpen] = useState(false);
  const builds = useBuild(({ exit, hasOutput }) => exit === 0 && hasOutput);
  const isKubectl = useStore(({ workspace }) => workspace.mode === 'kubectl');
  if (!useOffered()) return null;
  return (
    <>
      <Button
        small
        collapse
        variant="ghost"
        icon={PencilLine}
        title="Edit the output, and get the patch that does it"
        disabled={!builds && !isKubectl}
        onClick={() => setOpen(true)}
      >
        Edit output
      </Button>
      <Suspense>{open && <EditOutputDialog onClose={() => setOpen(false)} />}</Suspense>
    </>
  );
}

export function ConvertButton({ file }: { file: string }): ReactNode {
  const [open, setOpen] = useState(false);
  // The store forgets the cursor as the editor loses the focus, which is before the click.
  const line = useRef(0);
  const remember = (): void => {
    const { cursor } = useStore.getState();
    line.current = cursor?.file === file ? cursor.line : 0;
  };
  const mayHoldPatch = useStore(
    ({ workspace }) => !isKustomization(file) || /patch: |patchesStrategicMerge/.test(textIn(workspace.files, file)),
  );
  if (!useOffered() || !mayHoldPatch) return null;
  return (
    <>
      <IconButton
        icon={ArrowLeftRight}
        label={`Convert a patch in ${file}`}
        onPointerDown={remember}
        onClick={() => setOpen(true)}
      />
      <Suspense>{open && <ConvertDialog file={file} line={line.current} onClose={() => setOpen(false)} />}</Suspense>
    </>
  );
}
