// A run on a cluster as the page sees it: one point on the timeline for each command.
import type { CommandRun, Request } from '../../../engine/exports/cluster.ts';
import { memoize } from '../../../engine/exports/support.ts';
import { type PlacedStep, stepsOf, type Trace } from '../../../engine/exports/trace.ts';

export interface PlacedCommand {
  /** Its number from 1, or 0 for the starting state. */
  readonly key: string;
  readonly run: CommandRun;
  /** Its steps are those from `start` up to `end`. */
  readonly start: number;
  readonly end: number;
}

export const commandsOf = memoize((trace: Trace): readonly PlacedCommand[] => {
  const { start: state, commands = [] } = trace.cluster ?? {};
  const steps = stepsOf(trace);
  let end = 0;
  return [state, ...commands].flatMap((run, number) => {
    const start = end;
    while (run && steps[end]?.layers[1] === run.layer) end++;
    return run ? { key: String(number), run, start, end } : [];
  });
});

/** The command to show until one is chosen: the first that fails, or else the last that writes. */
export function defaultCommand(trace: Trace): PlacedCommand | undefined {
  const all = commandsOf(trace);
  return all.find(({ run }) => run.exit !== 0) ?? all.findLast(({ run }) => run.requests.length > 0) ?? all.at(-1);
}

export function commandAt(trace: Trace, { index }: PlacedStep): PlacedCommand | undefined {
  return commandsOf(trace).find(({ end }) => index < end);
}

export function titleOf({ key, run }: PlacedCommand): string {
  return key === '0' ? 'starting state' : `${key} ${run.name || 'command'}`;
}

/** Whether the server kept what a request sent. */
export function isKept({ refusal, options }: Request): boolean {
  return !refusal && !options.dryRun;
}
