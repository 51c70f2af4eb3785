// The two sets of resources that the output pane compares.

import type { PlacedStep, Resource, Trace } from '../../engine/exports/trace.ts';
import {
  baseResources,
  changesAt,
  counterparts,
  isVisible,
  lineageOf,
  pointsOf,
  resourcesAt,
  stepsOf,
  type TimelinePoint,
} from '../../engine/exports/trace.ts';
import { buildIdOf } from '../../workspace/build-choice.ts';
import { inputOf } from '../../workspace/input.ts';
import type { Baseline } from '../store/trace-view.ts';
import type { PlacedCommand } from './cluster/commands.ts';
import type { Context } from './context.ts';

export interface Shown {
  readonly trace: Trace;
  /** Missing for the final output. */
  readonly point?: TimelinePoint;
  /** In Cluster mode, this takes the place of `point`. */
  readonly command?: PlacedCommand;
  readonly before: readonly Resource[];
  readonly after: readonly Resource[];
  /** `failure` is what the failing step saw. It is shown if the workspace has never built. */
  readonly shows: 'current' | 'stale' | 'failure';
  /** Explains why the baseline differs from the one that the user chose. */
  readonly caveat?: string;
  /** Where `before` is what one step was given: that step. */
  readonly since?: PlacedStep;
  /** Whether `before` is the output of another run, so that no step leads from it to `after`. */
  readonly isOtherRun?: boolean;
}

export const LOST_PIN = 'The pinned output was lost when the engine restarted.';

type Sides = Pick<Shown, 'before' | 'after' | 'caveat' | 'since' | 'isOtherRun'>;

export function shownFor(context: Context, against: Baseline, key: string | undefined): Shown | undefined {
  const { trace: current } = context.current();
  const good = context.lastGood()?.trace;
  const shown = (trace: Trace, point?: TimelinePoint): Shown => ({
    trace,
    point,
    shows: trace === current ? 'current' : 'stale',
    ...sidesOf(context, trace, point, against),
  });

  // A chosen step stays on show while an edit breaks the build before it.
  for (const trace of key === undefined ? [] : [current, good ?? current]) {
    const point = pointsOf(trace).find((candidate) => candidate.key === key);
    if (point) return shown(trace, point);
  }
  if (good) return shown(good);
  // A server refuses the object that the step before made, and the refusal itself only undoes that step.
  const points = pointsOf(current);
  const failed = points.findIndex((other) => other.failed);
  const isRefusal = points[failed]?.placed.step.action === 'refuse';
  const point = isRefusal ? points.slice(0, failed).findLast(({ operation }) => !operation) : points[failed];
  const sides = point && stepSides(current, point);
  return sides?.after.length ? { trace: current, point, shows: 'failure', ...sides } : undefined;
}

function sidesOf(context: Context, trace: Trace, point: TimelinePoint | undefined, against: Baseline): Sides {
  if (against.kind === 'previous') {
    const last =
      point ?? pointsOf(trace).findLast((other) => !other.operation && changesAt(trace, other).some(isVisible));
    if (last) return point ? stepSides(trace, point) : outputAgainst(trace, last);
  }
  const after = point ? resourcesAt(trace, point) : trace.output;
  const other = otherRun(context, against);
  if (typeof other === 'object') return { before: counterparts(other, trace, after), after, isOtherRun: true };
  return { before: point ? baseAt(trace, point) : basesOf(trace), after, caveat: other };
}

function stepSides(trace: Trace, point: TimelinePoint): Sides {
  const changes = changesAt(trace, point);
  return {
    before: changes.flatMap(({ before }) => before ?? []),
    after: changes.flatMap(({ after }) => after ?? []),
    since: point.placed,
  };
}

/** The whole output, against what it was before the last step that changed it. */
function outputAgainst(trace: Trace, last: TimelinePoint): Sides {
  const touched = new Set(changesAt(trace, last).map(lineageOf));
  const { before, since } = stepSides(trace, last);
  return {
    before: [...before, ...trace.output.filter(({ lineage }) => !touched.has(lineage))],
    after: trace.output,
    since,
  };
}

/** A cluster adds its defaults before the patch runs, so there the base is the stored object. */
function basesOf(trace: Trace): Resource[] {
  const changes = trace.cluster?.start?.layer.children.flatMap((step) =>
    step.kind === 'step' && step.action === 'store' ? step.changes : [],
  );
  return changes?.flatMap(({ after }) => after ?? []) ?? baseResources(trace);
}

/** The base versions of the resources that were loaded up to this point. */
function baseAt(trace: Trace, { placed }: TimelinePoint): Resource[] {
  const steps = stepsOf(trace).slice(placed.scopeStart, placed.index + 1);
  const loaded = new Set(steps.flatMap(({ step }) => step.changes.map(lineageOf)));
  return basesOf(trace).filter(({ lineage }) => loaded.has(lineage));
}

/** The run to compare with, or why there is none. */
function otherRun(context: Context, against: Baseline): Trace | string | undefined {
  if (against.kind === 'pinned') return context.pinned ?? LOST_PIN;
  if (against.kind !== 'overlay') return undefined;
  const { exit, trace } = context.run(inputOf({ ...context.workspace, dir: against.dir, via: against.via }));
  return exit === 0 ? trace : `\`${buildIdOf(against)}\` does not build.`;
}
