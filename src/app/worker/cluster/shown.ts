// What the cluster holds before and after one command.
import { counterparts, type Resource, resourcesBefore, stepsOf, type Trace } from '../../../engine/exports/trace.ts';
import type { Baseline } from '../../store/trace-view.ts';
import type { Context } from '../context.ts';
import { LOST_PIN, type Shown } from '../shown.ts';
import { commandsOf, defaultCommand, isKept } from './commands.ts';

export function shownOnCluster(context: Context, against: Baseline, key: string | undefined): Shown | undefined {
  const trace = context.lastGood()?.trace;
  if (!trace) return undefined;
  const shows = trace === context.current().trace ? 'current' : 'stale';
  const command = commandsOf(trace).find((other) => other.key === key) ?? defaultCommand(trace);
  if (!command) return { trace, shows, before: [], after: [] };

  const named = new Set(command.run.requests.map(({ lineage }) => lineage));
  const rank = ({ lineage }: Resource): number => Number(!named.has(lineage));
  const after = storedBefore(trace, command.end).sort((a, b) => rank(a) - rank(b));
  const shown = { trace, shows, command, after } as const;
  if (against.kind === 'previous')
    return { ...shown, before: storedBefore(trace, command.start), since: stepsOf(trace)[command.start] };
  if (against.kind === 'pinned' && context.pinned)
    return { ...shown, before: counterparts(context.pinned, trace, after), isOtherRun: true };
  return {
    ...shown,
    before: firstVersions(trace, command.end),
    caveat: against.kind === 'pinned' ? LOST_PIN : undefined,
  };
}

function storedBefore(trace: Trace, index: number): Resource[] {
  return resourcesBefore(trace, { scopeStart: 0, index });
}

/** Each object as it was first stored, by the steps up to `end`. */
function firstVersions(trace: Trace, end: number): Resource[] {
  const kept = commandsOf(trace).flatMap(({ run }) => run.requests.filter(isKept));
  const wanted = new Set(kept.map(({ lineage }) => lineage));
  return stepsOf(trace)
    .slice(0, end)
    .flatMap(({ step }) => (step.action === 'store' ? step.changes : []))
    .flatMap(({ after }) => (after && wanted.delete(after.lineage) ? after : []));
}
