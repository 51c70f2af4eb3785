import { writeYaml } from '../../../engine/exports/yaml.ts';
import { wholeOf } from '../cluster/bookkeeping.ts';
import type { Context } from '../context.ts';

/** What the last run that succeeded printed. It is stale if the open workspace fails. */
export function stdout(context: Context): { text: string; isStale: boolean } {
  const { shown } = context;
  // On a cluster the output is the stored objects.
  if (shown?.command)
    return {
      text: shown.after.map((resource) => writeYaml(wholeOf(resource).node)).join('---\n'),
      isStale: shown.shows === 'stale',
    };
  return { text: context.lastGood()?.stdout ?? '', isStale: context.current().exit !== 0 };
}
