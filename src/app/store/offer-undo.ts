import { dismissToast, toast } from '../ui/toast.ts';
import { undo } from './actions.ts';
import { useStore } from './store.ts';

/** Says what was just done, for as long as undo would take back that very thing. */
export function offerUndo(text: string): void {
  const shown = toast(text, { action: { label: 'Revert', run: undo } });
  const unsubscribe = useStore.subscribe(({ past }, before) => {
    if (past === before.past) return;
    dismissToast(shown);
    unsubscribe();
  });
}
