import type { Context } from '../context.ts';

/** What the last run that succeeded printed. It is stale if the open workspace fails. */
export function stdout(context: Context): { text: string; isStale: boolean } {
  return { text: context.lastGood()?.stdout ?? '', isStale: context.current().exit !== 0 };
}
