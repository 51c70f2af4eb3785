// Runs the checks on every strategic merge and merge patch of a run.
import { stepsOf } from '../../../trace/steps.ts';
import type { Change, PatchRun, Trace } from '../../../trace/trace.ts';
import { placeOf } from '../../../yaml/position.ts';
import type { Finding } from '../../finding.ts';
import { collateral, portClash } from './collapsed.ts';
import { strayCustomFields } from './custom-fields.ts';
import { idleDeletes, leakedDirectives, misplacedDelete } from './directives.ts';
import { nullKept, replaceIgnored } from './discarded.ts';
import type { Fault, FaultContext, Merge } from './fault.ts';
import { identityKept } from './identity.ts';
import { keyMismatch } from './key-mismatch.ts';
import { emptyIgnored, textReplaced, unencodedSecret } from './misleading-values.ts';
import { missingKey, plainItem } from './missing-key.ts';
import { blankValues } from './nulls.ts';
import { reordered } from './order.ts';
import { operationMerged } from './patch-type.ts';
import { isList, type ListSpot, type MapSpot, spotsOf } from './patch-walk.ts';
import { replacedList } from './replaced.ts';

const LIST_CHECKS: readonly ((list: ListSpot, merge: Merge) => Fault[])[] = [
  replacedList,
  missingKey,
  plainItem,
  emptyIgnored,
  keyMismatch,
  portClash,
  idleDeletes,
  reordered,
];
const MAP_CHECKS: readonly ((map: MapSpot, merge: Merge) => Fault[])[] = [
  operationMerged,
  leakedDirectives,
  misplacedDelete,
  replaceIgnored,
  identityKept,
  nullKept,
  blankValues,
  emptyIgnored,
  textReplaced,
  unencodedSecret,
  collateral,
  strayCustomFields,
];

interface Checked {
  readonly merge: Merge;
  readonly faults: readonly Fault[];
}

/** By a merge's record of lists, which stays the same object for as long as the patch and the resource do. */
const known = new WeakMap<object, Checked>();

function check({ before, after, document, lists }: Change, { type }: PatchRun, { tool }: Trace): Checked | undefined {
  if (!before || !after || !lists || document?.kind !== 'map') return undefined;
  let checked = known.get(lists);
  if (checked?.merge.resource.lineage !== before.lineage) {
    const merge = { tool, type, document, resource: before, after: after.node, lists };
    const faults = spotsOf(merge).flatMap((spot) =>
      isList(spot) ? LIST_CHECKS.flatMap((look) => look(spot, merge)) : MAP_CHECKS.flatMap((look) => look(spot, merge)),
    );
    checked = { merge, faults };
    known.set(lists, checked);
  }
  return checked;
}

export function mergeFaults(trace: Trace): Finding[] {
  const groups = new Map<string, { fault: Fault; context: FaultContext; hits: Merge[] }>();
  for (const { step, layer } of stepsOf(trace)) {
    const run = step.patch;
    if (!run || run.type === 'json') continue;
    const all = step.changes.flatMap((change) => check(change, run, trace) ?? []);
    for (const { merge, faults } of all) {
      for (const fault of faults) {
        const place = placeOf(fault.at);
        const key = `${fault.code} ${place?.file} ${place?.line} ${fault.at.start}`;
        if (groups.get(key)?.hits.push(merge)) continue;
        const hits = [merge];
        const merges = all.flatMap((other) => (other.merge.document === merge.document ? other.merge : []));
        groups.set(key, { fault, hits, context: { trace, layer, run, merges, hits } });
      }
    }
  }
  return [...groups.values()].flatMap(({ fault: { code, at, explain }, context }) => {
    const explanation = explain(context);
    return explanation ? { code, at, ...explanation } : [];
  });
}
