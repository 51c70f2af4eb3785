import { useEffect, useState } from 'react';
import type { Workspace } from '../../workspace/workspace.ts';
import { sameInput } from '../store/build.ts';
import { useStore } from '../store/store.ts';

export interface Answer<Value> {
  readonly value?: Value;
  /** Why the worker gave no answer. */
  readonly trouble?: string;
  /** A proposal holds whole texts, so only one that answers the latest question about the open files may be applied. */
  readonly isCurrent: boolean;
}

/** Asks once `ask` and the workspace have been the same for `delay` ms. The older answer stays until then. */
export function useAnswer<Value>(ask: () => Promise<Value>, delay = 0): Answer<Value> {
  const workspace = useStore((state) => state.workspace);
  const [last, setLast] = useState<Omit<Answer<Value>, 'isCurrent'> & { ask: unknown; workspace: Workspace }>();
  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(async () => {
      const outcome = await ask().then(
        (value) => ({ value }),
        (error: Error) => ({ trouble: error.message }),
      );
      if (wanted) setLast({ ...outcome, ask, workspace });
    }, delay);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [ask, delay, workspace]);
  return {
    value: last?.value,
    trouble: last?.trouble,
    isCurrent: last?.ask === ask && sameInput(last.workspace, workspace),
  };
}
