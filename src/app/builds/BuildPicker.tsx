import type { ReactNode } from 'react';
import { useTabs } from '../store/tabs.ts';
import { useCall } from '../store/use-call.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { BuildList } from './BuildList.tsx';

export default function BuildPicker({ onClose }: { onClose(): void }): ReactNode {
  const builds = useCall('builds', [], []);
  const hasDeployers = useTabs((tabs) => tabs.hasDeployers);
  return (
    <Dialog title="Choose a build" wide={hasDeployers} onClose={onClose}>
      <BuildList builds={builds} onChosen={onClose} />
    </Dialog>
  );
}
