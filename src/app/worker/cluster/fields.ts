// Who set a field of a stored object, and who owns it.

import { LAST_APPLIED, ownersIn } from '../../../engine/exports/cluster.ts';
import { memoize } from '../../../engine/exports/support.ts';
import { type FieldVersion, historyOf, type Resource, stepsOf, type Trace } from '../../../engine/exports/trace.ts';
import { type Line, pointerTo } from '../../../engine/exports/yaml.ts';
import type { Side } from '../../diff/rows.ts';
import type { Shown } from '../shown.ts';
import { wholeOf } from './bookkeeping.ts';
import { commandAt, commandsOf, isKept, type PlacedCommand } from './commands.ts';

/** What filled in a value that the user did not write. */
export type Filler = 'default' | 'server' | 'kubectl';

/** The server works these out for each object, so they are not defaults. */
const COMPUTED = /^\/(metadata|status|data)\b|\/(clusterIPs?|nodePort|healthCheckNodePort)\b/;

const keptLineages = memoize(
  ({ run }: PlacedCommand) => new Set(run.requests.filter(isKept).map(({ lineage }) => lineage)),
);

/** Leaves out what a refused request or a dry run sent, since it was never stored. */
export function keptVersions(trace: Trace, lineage: string, versions: readonly FieldVersion[]): FieldVersion[] {
  return versions.filter(({ placed }) => {
    const command = commandAt(trace, placed);
    return !command || keptLineages(command).has(lineage);
  });
}

export function fillerOf(shown: Shown, side: Side, resource: Resource, { path }: Line): Filler | undefined {
  if (side === 'before' && shown.isOtherRun) return undefined;
  if (path.includes(LAST_APPLIED)) return 'kubectl';
  const versions = historyOf(shown.trace, resource.lineage, path, storedAt(shown.trace, resource));
  const kept = keptVersions(shown.trace, resource.lineage, versions);
  // The server adds defaults inside a map that the user wrote, and respells values such as quantities.
  const written = kept.findLast(({ placed }) => placed.step.action !== 'store');
  const last = kept.at(-1);
  const isCounter = /^\/metadata\/(generation|resourceVersion)$/.test(pointerTo(path));
  if (last?.placed.step.action !== 'store') return undefined;
  if (isCounter) return 'server';
  if (written?.value) return undefined;
  return COMPUTED.test(pointerTo(path)) ? 'server' : 'default';
}

const lastSteps = memoize((trace: Trace) => {
  const indexes = new Map<Resource['node'], number>();
  for (const { step, index } of stepsOf(trace))
    for (const { after } of step.changes) if (after) indexes.set(after.node, index);
  return indexes;
});

/** The last step that gave this version. -1 for one inside a JSON patch. */
function storedAt(trace: Trace, resource: Resource): number {
  return lastSteps(trace).get(wholeOf(resource).node) ?? -1;
}

export interface Owner {
  readonly manager: string;
  /** `Apply` or `Update`, and the subresource that it went through. */
  readonly how: string;
}

/** From `managedFields`, as they are after the command on show. A line that was removed has those from before. */
export function ownersOf({ trace, command }: Shown, side: Side, resource: Resource, { path }: Line): Owner[] {
  if (!command) return [];
  const end = side === 'after' ? command.end : Math.min(command.start, storedAt(trace, resource) + 1);
  const request = commandsOf(trace)
    .filter(({ start }) => start < end)
    .flatMap(({ run }) => run.requests)
    .findLast((other) => other.lineage === resource.lineage && isKept(other));
  if (!request?.written) return [];
  const entries = ownersIn(request.written.after.object, request.target.kind)(path);
  return entries.map(({ manager = '', operation, subresource }) => ({
    manager,
    how: [operation, subresource].filter(Boolean).join(', '),
  }));
}
