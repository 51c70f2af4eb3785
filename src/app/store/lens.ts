// What the output pane looks at: which step, which resource, and against what.
import { create } from 'zustand';
import type { LineAddress } from '../diff/rows.ts';

export type Baseline =
  { readonly kind: 'base' | 'previous' | 'pinned' } | { readonly kind: 'overlay'; readonly dir: string };

export interface Lens {
  readonly against: Baseline;
  /** A moment's key. Missing for the final output. */
  readonly moment?: string;
  /** A lineage. Missing for the whole build. */
  readonly resource?: string;
  /** The line whose history is on show. */
  readonly picked?: LineAddress;
  readonly hasPin: boolean;
}

export const useLens = create<Lens>(() => ({ against: { kind: 'base' }, hasPin: false }));

/** A step is shown against the one before, and the output against the base, unless something else was chosen. */
export function goTo(moment: string | undefined): void {
  useLens.setState(({ against, moment: old }) => {
    const usual = (key: string | undefined): 'base' | 'previous' => (key === undefined ? 'base' : 'previous');
    return { moment, picked: undefined, against: against.kind === usual(old) ? { kind: usual(moment) } : against };
  });
}

export function compareWith(against: Baseline): void {
  useLens.setState({ against, picked: undefined });
}

/** A pin outlives the workspace, so that two can be compared. */
export function resetLens(): void {
  useLens.setState(({ hasPin }) => ({ ...useLens.getInitialState(), hasPin }), true);
}
