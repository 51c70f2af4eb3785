import type { ReactNode } from 'react';
import { useCall } from '../store/use-call.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { BuildList } from './BuildList.tsx';

export default function BuildPicker({ onClose }: { onClose(): void }): ReactNode {
  const builds = useCall('builds', [], []);
  return (
    <Dialog title="Choose a build" wide={builds?.some(({ via }) => via)} onClose={onClose}>
      <BuildList builds={builds} onChosen={onClose} />
    </Dialog>
  );
}
