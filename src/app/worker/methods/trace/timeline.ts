import type { Place } from '../../../../engine/api.ts';
import { movesOf } from '../../../../engine/exports/compare.ts';
import type { Change, Trace } from '../../../../engine/exports/trace.ts';
import {
  changesAt,
  isVisible,
  lineageOf,
  type Moment,
  momentsOf,
  momentsOfResource,
  nameOf,
  printable,
} from '../../../../engine/exports/trace.ts';
import { placeOf } from '../../../../engine/exports/yaml.ts';
import type { Context } from '../../context.ts';

export interface MomentSummary {
  readonly key: string;
  readonly title: string;
  readonly state: 'changed' | 'idle' | 'failed';
  readonly isOperation: boolean;
}

export interface MomentDetails extends MomentSummary {
  /** The folder of the kustomization that ran it. */
  readonly dir: string;
  readonly place: Place | null;
  /** How the patch went about it, and on which resources. */
  readonly moves: readonly { readonly text: string; readonly on: string }[];
}

function changesOf(trace: Trace, moment: Moment, lineage: string | undefined): readonly Change[] {
  // A step's own changes are the same objects from one rebuild to the next, so what is known of them is reused.
  const changes = moment.operation || moment.placed.step.failed ? changesAt(trace, moment) : moment.placed.step.changes;
  return changes.filter((change) => lineage === undefined || lineageOf(change) === lineage);
}

function summaryOf(trace: Trace, moment: Moment, lineage: string | undefined): MomentSummary {
  const { key, placed, operation, failed } = moment;
  return {
    key,
    title: operation ? `${operation.op} ${operation.path}` : placed.step.title,
    state: failed ? 'failed' : changesOf(trace, moment, lineage).some(isVisible) ? 'changed' : 'idle',
    isOperation: operation !== undefined,
  };
}

/** Up to the failure where there is one. */
export function timeline(context: Context, lineage: string | undefined): MomentSummary[] {
  const { shown } = context;
  const trace = shown?.moment ? shown.trace : context.current().trace;
  const moments = lineage === undefined ? momentsOf(trace) : momentsOfResource(trace, lineage);
  return moments.map((moment) => summaryOf(trace, moment, lineage));
}

export function momentDetails({ shown }: Context, lineage: string | undefined): MomentDetails | undefined {
  if (!shown?.moment) return undefined;
  const { trace, moment } = shown;
  const subjects = new Map<string, Set<string>>();
  for (const change of changesOf(trace, moment, lineage)) {
    if (!change.before) continue;
    const before = printable(change.before);
    for (const { text } of movesOf({ before, after: change.after?.node ?? before, change })) {
      subjects.set(text, (subjects.get(text) ?? new Set<string>()).add(nameOf(before)));
    }
  }
  return {
    ...summaryOf(trace, moment, lineage),
    dir: moment.placed.layer.dir,
    place: placeOf(moment.operation?.node ?? moment.placed.step.at),
    moves: [...subjects].map(([text, names]) => ({
      text,
      on: names.size > 2 ? `${names.size} resources` : [...names].join(' and '),
    })),
  };
}
