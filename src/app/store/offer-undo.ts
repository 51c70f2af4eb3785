import { dismissToast, toast } from '../ui/toast.ts';
import { undo } from './actions.ts';
import { useStore } from './store.ts';

/** Shows a toast that offers to undo the last change. It closes when another change follows. */
export function offerUndo(text: string): void {
  const shown = toast(text, { action: { label: 'Revert', run: undo } });
  const unsubscribe = useStore.subscribe(({ past }, before) => {
    if (past === before.past) return;
    dismissToast(shown);
    unsubscribe();
  });
}
