import { redo, undo } from './actions.ts';

/** Handles the undo and redo shortcuts. Returns whether the key was one of them. */
export function handleUndoKey(event: KeyboardEvent): boolean {
  // On a layout without Latin letters, shortcuts go by the key's position.
  const letter = (/^[a-z]$/i.test(event.key) ? event.key : event.code.replace('Key', '')).toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || event.altKey || (letter !== 'z' && letter !== 'y')) return false;
  event.preventDefault();
  if (letter === 'y' || event.shiftKey) redo();
  else undo();
  return true;
}

/** Text fields and dialogs keep the browser's own undo. */
export function listenForUndoKeys(): void {
  addEventListener('keydown', (event) => {
    if (!(event.target as Element).closest('input, textarea, [role="dialog"]')) handleUndoKey(event);
  });
}
