// The field behind a line that was clicked, and its history.

import type { Place } from '../../../../engine/api.ts';
import { mechanismAt } from '../../../../engine/exports/compare.ts';
import type { PlacedStep, Resource } from '../../../../engine/exports/trace.ts';
import {
  addressOf,
  changesByLineage,
  type FieldVersion,
  historyOf,
  historyThrough,
  pointsOf,
  printable,
  type Removal,
  samePathIn,
  spanOfLine,
} from '../../../../engine/exports/trace.ts';
import type { Node } from '../../../../engine/exports/yaml.ts';
import { jsonText, type Line, placeOf, pointerTo, toJsonForm } from '../../../../engine/exports/yaml.ts';
import type { LineAddress, PickedLine, Side } from '../../../diff/rows.ts';
import { commandAt, type PlacedCommand, titleOf } from '../../cluster/commands.ts';
import { keptVersions, type Owner, ownersOf } from '../../cluster/fields.ts';
import type { Context } from '../../context.ts';
import type { Shown } from '../../shown.ts';
import { printedLines, resourceOn, unlessUnprintable } from './lines.ts';

export interface Field {
  /** Where the field is printed now. */
  readonly line: LineAddress;
  readonly pointer: string;
  readonly origin: Place | null;
  /** Whether the line is in the output of another run, which has no history here. */
  readonly isOtherRun: boolean;
  /** Oldest first. */
  readonly history: readonly HistoryEntry[];
  /** In Cluster mode: the field's managers. */
  readonly owners?: readonly Owner[];
}

interface HistoryEntry {
  readonly point: string;
  readonly title: string;
  /** Missing where the step removed the field. */
  readonly value?: string;
  /** Why the field was removed, as a clause that follows "it". */
  readonly cause?: string;
  readonly place: Place | null;
}

const LONGEST_VALUE = 160;

/** The version of the resource in which the picked line was last seen, and its position there. */
let lastSeen: { id: number; resource: Resource; position: number } | undefined;

/** Undefined while the output lacks the field. */
export function field(context: Context, picked: PickedLine): Field | undefined {
  const { id, key, side } = picked;
  const resource = resourceOn(context, picked);
  if (!resource || !context.shown) return undefined;
  const position = lastSeen?.id === id ? samePosition(resource, lastSeen.resource, lastSeen.position) : picked.line;
  const line = printedLines(resource)[position];
  if (!line) return undefined;
  lastSeen = { id, resource, position };

  const isOtherRun = side === 'before' && context.shown.isOtherRun === true;
  const pointKeys = new Map(
    pointsOf(context.shown.trace).flatMap((point) => (point.operation ? [] : [[point.placed, point.key] as const])),
  );
  const { trace, command: shownCommand } = context.shown;
  const all = isOtherRun ? [] : versionsOf(context.shown, side, resource, line);
  const versions = shownCommand ? keptVersions(trace, resource.lineage, all) : all;
  return {
    line: { key, side, line: position },
    pointer: pointerTo(line.path),
    origin: placeOf(spanOfLine(line)),
    isOtherRun,
    owners: shownCommand && !isOtherRun ? ownersOf(context.shown, side, resource, line) : undefined,
    history: versions.map(({ placed, value, removal }, index) => {
      // A map or list keeps the position of the text that began it, whichever step changes it later.
      const at = removal?.at ?? (value?.kind === 'scalar' || index === 0 ? value : undefined);
      const command = shownCommand && commandAt(trace, placed);
      const isServer = placed.step.action === 'store';
      return {
        point: command?.key ?? (pointKeys.get(placed) as string),
        title: command ? commandTitle(command, placed) : placed.step.title,
        value: value && valueText(value),
        cause: removal && causeOf(removal),
        place:
          (at && !isServer ? placeOf(at) : null) ??
          placeOf(placed.step.at) ??
          (command ? placeOf(command.run.at) : null),
      };
    }),
  };
}

/** The line of `resource` that prints the same field as the line at `position` of `older`, or -1. */
function samePosition(resource: Resource, older: Resource, position: number): number {
  const positionsOf = (version: Resource, path: Line['path']): number[] =>
    printedLines(version).flatMap((line, index) => (pointerTo(line.path) === pointerTo(path) ? index : []));
  const { path } = printedLines(older)[position] as Line;
  const samePath = samePathIn(printable(resource), printable(older), path);
  // A text of several lines has one path for them all.
  const positions = samePath ? positionsOf(resource, samePath) : [];
  return positions[positionsOf(older, path).indexOf(position)] ?? positions.at(-1) ?? -1;
}

function versionsOf(
  { trace, point, command, since }: Shown,
  side: Side,
  resource: Resource,
  { path }: Line,
): FieldVersion[] {
  const until = command ? command.end - 1 : point?.placed.index;
  if (side === 'after') return historyOf(trace, resource.lineage, path, until);
  // On a cluster, the first version is the one that the server stored.
  const changes = changesByLineage(trace).get(resource.lineage) ?? [];
  const first = trace.cluster ? changes.find(({ placed }) => placed.step.action === 'store') : changes[0];
  const loadedAt = first?.placed.index ?? 0;
  return historyThrough(trace, resource, path, since?.index ?? loadedAt + 1, until);
}

/** `2 apply`, and who did it if that was not kubectl. */
function commandTitle(command: PlacedCommand, { step, layers }: PlacedStep): string {
  const part = step.action === 'store' ? 'set by the server' : layers.length > 2 && step.title;
  return part ? `${titleOf(command)}, ${part}` : titleOf(command);
}

function causeOf({ change, path }: Removal): string | undefined {
  if (!change.before || !change.after) return 'deletes the resource';
  const before = printable(change.before);
  const mechanism = mechanismAt({ before, after: change.after.node, change }, addressOf(before, path));
  return mechanism?.overwrites ? mechanism.text : undefined;
}

function valueText(value: Node): string {
  const text =
    value.kind === 'scalar' && value.text !== ''
      ? value.text
      : (unlessUnprintable(() => jsonText(toJsonForm(value))) ?? '');
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}
