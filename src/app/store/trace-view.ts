// What the output pane looks at: which step, which resource, and against what.

import { create } from 'zustand';
import type { BuildChoice } from '../../workspace/build-choice.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import type { PickedLine } from '../diff/rows.ts';
import { useStore } from './store.ts';

export type Baseline = { readonly kind: 'base' | 'previous' | 'pinned' } | ({ readonly kind: 'overlay' } & BuildChoice);

export interface TraceView {
  readonly against: Baseline;
  /** The key of a point on the timeline. Missing for the final output. */
  readonly point?: string;
  /** The lineage of the selected resource. Undefined if all resources are shown. */
  readonly resource?: string;
  /** The line whose history is on show. */
  readonly picked?: PickedLine;
  /** Whether a diff of stored objects has their counters and their last applied configuration. */
  readonly showsBookkeeping?: boolean;
  readonly hasPin: boolean;
}

export const useTraceView = create<TraceView>(() => ({ against: { kind: 'base' }, hasPin: false }));

/** A step is shown against the one before, and the output against the base, unless something else was chosen. */
export function goTo(point: string | undefined): void {
  useTraceView.setState(({ against, point: old }) => {
    const usual = (key: string | undefined): 'base' | 'previous' => (key === undefined ? 'base' : 'previous');
    // On a cluster every point is a command, the first to be shown included.
    const follows = useStore.getState().workspace.mode !== 'cluster' && against.kind === usual(old);
    return { point, picked: undefined, against: follows ? { kind: usual(point) } : against };
  });
}

export function compareWith(against: Baseline): void {
  useTraceView.setState({ against, picked: undefined });
}

/** A pinned output is kept when another workspace opens, so that the two can be compared. */
export function resetTraceView({ mode }: Workspace): void {
  const against = { kind: mode === 'cluster' ? 'previous' : 'base' } as const;
  useTraceView.setState(({ hasPin }) => ({ ...useTraceView.getInitialState(), against, hasPin }), true);
}
