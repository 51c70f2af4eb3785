import type { ReactNode } from 'react';
import { configure } from '../store/actions.ts';
import { useStore } from '../store/store.ts';
import { Segmented } from '../ui/Segmented.tsx';

const CHOICES = [
  { value: 'server', label: 'on a cluster' },
  { value: 'local', label: '--local' },
] as const;

/** Whether kubectl answers as a cluster that holds the resource, with its defaults and its validation. */
export function ServerSwitch(): ReactNode {
  const server = useStore(({ workspace }) => workspace.server);
  return (
    <Segmented
      label="Where the patch runs"
      value={server ? 'server' : 'local'}
      options={CHOICES}
      onChange={(value) => configure({ server: value === 'server' || undefined })}
    />
  );
}
