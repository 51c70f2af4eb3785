import type { ReactNode } from 'react';
import { listed } from '../../engine/exports/support.ts';
import { useBuild } from '../store/build.ts';
import { useCall } from '../store/use-call.ts';
import { Notice } from '../ui/Notice.tsx';
import { Prose } from '../ui/Prose.tsx';

/** The object below was stored by a server that knows less than a real one. */
export default function NotChecked(): ReactNode {
  const checks = useCall('notChecked', [], [useBuild((build) => build.renders)]) ?? [];
  if (checks.length === 0) return null;
  return (
    <Notice banner tone="warning">
      <Prose text={`Patchlab did not check ${listed(checks)}, so a real cluster may refuse this.`} />
    </Notice>
  );
}
