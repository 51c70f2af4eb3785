import { ChevronDown, Pin } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { dirName } from '../../engine/exports/files.ts';
import { clusterOf, nameOfVia } from '../../workspace/build-choice.ts';
import { isOnCluster } from '../../workspace/workspace.ts';
import { useBuild } from '../store/build.ts';
import { call } from '../store/client.ts';
import { useStore } from '../store/store.ts';
import { type Baseline, compareWith, useTraceView } from '../store/trace-view.ts';
import { useCall } from '../store/use-call.ts';
import { Menu, type MenuItem } from '../ui/Menu.tsx';
import { buildableDirs, pathsOf } from '../ui/paths.ts';

const NAMES = { base: 'base', previous: 'previous step', pinned: 'pinned output' };

const CLUSTER_NAMES = { ...NAMES, base: 'first version', previous: 'previous command' };

function nameOf(baseline: Baseline): string {
  if (baseline.kind !== 'overlay')
    return (useStore.getState().workspace.mode === 'cluster' ? CLUSTER_NAMES : NAMES)[baseline.kind];
  return baseline.via ? `${nameOfVia(baseline.via)} in ${clusterOf(baseline.via)}` : `${baseline.dir}/`;
}

async function pin(): Promise<void> {
  await call('pin');
  useTraceView.setState({ hasPin: true });
  compareWith({ kind: 'pinned' });
}

/** What the output is compared with. */
export function BaselineMenu(): ReactNode {
  const { against, hasPin } = useTraceView(useShallow(({ against, hasPin }) => ({ against, hasPin })));
  const hasOutput = useBuild((build) => build.hasOutput);
  const paths = useStore(useShallow(({ workspace }) => pathsOf(workspace.files)));
  const built = useStore(({ workspace }) => workspace.dir);
  // Listing the other clusters runs all their builds, so it waits until the menu is about to be used.
  const [isNear, setNear] = useState(false);
  const via = useStore(({ workspace }) => workspace.via);
  const namesakes = (useCall('builds', via && isNear ? [] : null, [via]) ?? []).filter(
    (other) => via && other.via && nameOfVia(other.via) === nameOfVia(via) && clusterOf(other.via) !== clusterOf(via),
  );
  const isCluster = useStore(({ workspace }) => workspace.mode === 'cluster');
  const hasServer = useStore(({ workspace }) => isOnCluster(workspace));
  const showsBookkeeping = useTraceView((view) => view.showsBookkeeping === true);
  const others = useMemo(() => {
    if (isCluster) return [];
    const distance = (dir: string): number => (dir === built ? 0 : dirName(dir) === dirName(built) ? 1 : 2);
    return buildableDirs(paths)
      .filter((dir) => via || dir !== built)
      .sort((a, b) => distance(a) - distance(b));
  }, [paths, built, via, isCluster]);

  const choice = (baseline: Baseline, detail?: string): MenuItem => ({
    label: nameOf(baseline),
    detail,
    checked: nameOf(baseline) === nameOf(against),
    onSelect: () => compareWith(baseline),
  });
  const bookkeeping: MenuItem = {
    label: 'Show bookkeeping',
    detail: 'uid, counters and the last applied configuration',
    checked: showsBookkeeping,
    onSelect: () => useTraceView.setState({ showsBookkeeping: !showsBookkeeping }),
  };
  const items: MenuItem[] = [
    choice(
      { kind: 'base' },
      isCluster ? 'Each object as it was first stored' : 'The resources before any patch or transformer',
    ),
    choice({ kind: 'previous' }, `What one ${isCluster ? 'command' : 'step'} did`),
    ...(hasPin ? [choice({ kind: 'pinned' })] : []),
    {
      label: 'Pin this output',
      detail: 'To see what your next edits change',
      icon: Pin,
      disabled: !hasOutput,
      onSelect: pin,
    },
    ...(hasServer ? ['separator' as const, bookkeeping] : []),
    ...(namesakes.length > 0 ? ['separator' as const, { heading: 'Another cluster' }] : []),
    ...namesakes.map(({ dir, via }) => choice({ kind: 'overlay', dir, via })),
    ...(others.length > 0 ? ['separator' as const, { heading: via ? 'A folder alone' : 'Another overlay' }] : []),
    ...others.map((dir) => choice({ kind: 'overlay', dir })),
  ];
  return (
    <Menu
      small
      className="output-choice"
      label="Diff against"
      aria-label={`Diff against ${nameOf(against)}`}
      items={items}
      onPointerEnter={() => setNear(true)}
      onFocus={() => setNear(true)}
    >
      against <strong className="truncate">{nameOf(against)}</strong>
      <ChevronDown size={13} aria-hidden />
    </Menu>
  );
}
