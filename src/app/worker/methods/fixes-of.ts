import type { Diagnostic } from '../../../engine/api.ts';
import type { Context } from '../context.ts';
import { diagnosticsOf } from './diagnose.ts';

/** Also returns the notes, since computing the fixes adds a note if a rule throws. */
export function fixesOf(context: Context, index: number): Pick<Diagnostic, 'fixes' | 'notes'> {
  const { fixes = [], notes = [] } = diagnosticsOf(context.result())[index] ?? {};
  return { fixes, notes };
}
