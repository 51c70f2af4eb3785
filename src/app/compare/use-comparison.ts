import { useEffect, useState } from 'react';
import { setDiagnostics } from '../store/build.ts';
import { call } from '../store/client.ts';
import { oneAtATime } from '../store/one-at-a-time.ts';
import { useStore } from '../store/store.ts';
import type { AnswerOf } from '../worker/methods.ts';

type Comparison = AnswerOf<'comparePatches'>;

/** The results of the patches, kept in step with the editors, or why the engine gave none. */
export function useComparison(): Partial<Comparison> & { trouble?: string } {
  const workspace = useStore((state) => state.workspace);
  const [comparison, setComparison] = useState({});
  const [compare] = useState(() =>
    oneAtATime(async () => {
      const asked = useStore.getState().workspace;
      const answer = await call('comparePatches').catch((error: Error) => ({ columns: [], trouble: error.message }));
      setComparison(answer);
      // A fix replaces whole files, so drop the diagnostics if the files have changed since.
      if (useStore.getState().workspace !== asked) return;
      setDiagnostics(answer.columns.flatMap((column) => ('diagnostics' in column ? column.diagnostics : [])));
    }),
  );

  useEffect(() => {
    if (workspace.mode === 'compare') compare();
  }, [workspace, compare]);

  return comparison;
}
