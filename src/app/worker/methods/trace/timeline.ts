import type { Place } from '../../../../engine/api.ts';
import { mechanismsOf } from '../../../../engine/exports/compare.ts';
import type { Change, Trace } from '../../../../engine/exports/trace.ts';
import {
  changesAt,
  isVisible,
  lineageOf,
  nameOf,
  pointsOf,
  pointsOfResource,
  printable,
  type TimelinePoint,
} from '../../../../engine/exports/trace.ts';
import { placeOf } from '../../../../engine/exports/yaml.ts';
import type { Context } from '../../context.ts';

export interface PointSummary {
  readonly key: string;
  readonly title: string;
  readonly state: 'changed' | 'idle' | 'failed';
  readonly isOperation: boolean;
  /** Set on the command that is on show. Then there is no final output apart from the commands. */
  readonly isShown?: boolean;
}

export interface PointDetails extends PointSummary {
  /** The folder of the kustomization that ran it. */
  readonly dir: string;
  readonly place: Place | null;
  /** How the patch treated each list, and in which resources. */
  readonly mechanisms: readonly { readonly text: string; readonly on: string }[];
}

function changesOf(trace: Trace, point: TimelinePoint, lineage: string | undefined): readonly Change[] {
  // A step's own changes are the same objects from one rebuild to the next, so what is known of them is reused.
  const changes = point.operation || point.placed.step.failed ? changesAt(trace, point) : point.placed.step.changes;
  return changes.filter((change) => lineage === undefined || lineageOf(change) === lineage);
}

function summaryOf(trace: Trace, point: TimelinePoint, lineage: string | undefined): PointSummary {
  const { key, placed, operation, failed } = point;
  return {
    key,
    title: operation ? `${operation.op} ${operation.path}` : placed.step.title,
    state: failed ? 'failed' : changesOf(trace, point, lineage).some(isVisible) ? 'changed' : 'idle',
    isOperation: operation !== undefined,
  };
}

/** The timeline ends at the failure, if there is one. */
export async function timeline(context: Context, lineage: string | undefined): Promise<PointSummary[]> {
  const { shown } = context;
  if (shown?.command) return (await import('../../cluster/timeline.ts')).commandPoints(shown, lineage);
  const trace = shown?.point ? shown.trace : context.current().trace;
  const points = lineage === undefined ? pointsOf(trace) : pointsOfResource(trace, lineage);
  return points.map((point) => summaryOf(trace, point, lineage));
}

export function pointDetails({ shown }: Context, lineage: string | undefined): PointDetails | undefined {
  if (!shown?.point) return undefined;
  const { trace, point } = shown;
  const subjects = new Map<string, Set<string>>();
  for (const change of changesOf(trace, point, lineage)) {
    if (!change.before) continue;
    const before = printable(change.before);
    for (const { text } of mechanismsOf({ before, after: change.after?.node ?? before, change })) {
      subjects.set(text, (subjects.get(text) ?? new Set<string>()).add(nameOf(before)));
    }
  }
  return {
    ...summaryOf(trace, point, lineage),
    dir: point.placed.layer.dir,
    place: placeOf(point.operation?.node ?? point.placed.step.at),
    mechanisms: [...subjects].map(([text, names]) => ({
      text,
      on: names.size > 2 ? `${names.size} resources` : [...names].join(' and '),
    })),
  };
}
