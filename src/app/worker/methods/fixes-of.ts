import type { Diagnostic } from '../../../engine/api.ts';
import type { Context } from '../context.ts';
import { diagnosticsOf } from './diagnose.ts';

/** The notes come along because working out the fixes adds one if it meets a bug of ours. */
export function fixesOf(context: Context, index: number): Pick<Diagnostic, 'fixes' | 'notes'> {
  const { fixes = [], notes = [] } = diagnosticsOf(context.result())[index] ?? {};
  return { fixes, notes };
}
