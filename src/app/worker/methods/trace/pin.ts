import type { Context } from '../../context.ts';

/** Keeps the output as it is now, to compare later ones with. */
export function pin(context: Context): void {
  context.pinned = context.lastGood()?.trace;
}
