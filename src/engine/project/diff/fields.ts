// The fields that differ between two versions of a resource, each with the line that is behind it.
import type { FieldDiff, Place } from '../../api.ts';
import { type Address, addressKey, lookUp, pathOf } from '../../derive/address.ts';
import { differencesBetween } from '../../derive/differences.ts';
import { attempt, Stop } from '../../failure.ts';
import { pointerTo } from '../../patch/pointer.ts';
import type { Resource } from '../../resource/resource.ts';
import { historyThrough } from '../../trace/history.ts';
import { spanOfLine } from '../../trace/origins.ts';
import { changesByLineage } from '../../trace/steps.ts';
import type { Trace } from '../../trace/trace.ts';
import { toJsonForm } from '../../yaml/json-form.ts';
import { get, getIn, getKey, type MapNode, type Node, type Path, textOf } from '../../yaml/node.ts';
import { placeOf, spanWithin } from '../../yaml/position.ts';
import type { Masker } from './mask.ts';

export interface Printed {
  /** In JSON form. */
  readonly node: MapNode;
  readonly resource: Resource;
  readonly trace: Trace;
}

export function printedIn(trace: Trace | undefined): Printed[] {
  if (!trace) return [];
  return trace.output.map((resource) => {
    const node = attempt(() => toJsonForm(resource.node) as MapNode);
    return { node: node instanceof Stop ? resource.node : node, resource, trace };
  });
}

export function definitionOf({ node, resource, trace }: Printed): Place | null {
  const [first] = changesByLineage(trace).get(resource.lineage) ?? [];
  return placeOf(first?.change.after?.node ?? node) ?? (first ? placeOf(first.placed.step.at) : null);
}

export function changedFields(old: Printed, now: Printed, mask: Masker): FieldDiff[] {
  const differences = differencesBetween(old.node, now.node);
  // An item such as `--level=1` has no name but its text, so an edit to it is found as a removal and an addition.
  const slotOf = (root: Node, address: Address): string =>
    addressKey(address.slice(0, -1)) + pathOf(root, address).at(-1);
  const removed = new Map(
    differences.flatMap((one) =>
      one.kind === 'removed' && one.before.kind === 'scalar' ? [[slotOf(old.node, one.address), one.address]] : [],
    ),
  );
  const edited = new Map(
    differences.flatMap((one) => {
      const from = one.kind === 'added' && one.after.kind === 'scalar' && removed.get(slotOf(now.node, one.address));
      return from ? [[one.address, from]] : [];
    }),
  );
  const replaced = new Set(edited.values());

  return differences.flatMap(({ kind, address }): FieldDiff | [] => {
    if (replaced.has(address)) return [];
    const oldAddress = kind === 'added' ? edited.get(address) : address;
    const oldPath = oldAddress && pathOf(old.node, oldAddress);
    const newPath = kind === 'removed' ? undefined : pathOf(now.node, address);
    const [before, after] = [oldPath && getIn(old.node, oldPath), newPath && getIn(now.node, newPath)];
    const was = oldPath && originOf(old, oldPath, after);
    const place = newPath ? originOf(now, newPath, before) : removerOf(now, address);
    const path = (newPath ?? oldPath) as Path;
    return {
      pointer: pointerTo(path),
      path: pathText(newPath ? now.node : old.node, path, mask),
      change: kind === 'added' && before ? 'changed' : kind,
      ...(before && { before: mask.value(before, old.node) }),
      ...(after && { after: mask.value(after, now.node) }),
      ...(place ?? was),
      ...(!place && was && { lineIsOld: true }),
      ...(place && was && was.file !== place.file && { was }),
    };
  });
}

/** As in `spec.containers[app].args[0]`. */
function pathText(root: Node, path: Path, mask: Masker): string {
  const steps = path.map((step, depth) => {
    if (typeof step === 'string') return /^[\w-]+$/.test(step) ? `.${step}` : `[${JSON.stringify(step)}]`;
    const name = get(getIn(root, path.slice(0, depth + 1)), 'name');
    return `[${name?.kind === 'scalar' ? mask.value(name, root) : step}]`;
  });
  return steps.join('').replace(/^\./, '');
}

/** Where the value was set. In a text of several lines, this is the first line that `other` does not share. */
function originOf(printed: Printed, path: Path, other: Node | undefined): Place | null {
  const node = getIn(printed.node, path) as Node;
  if (node.kind === 'scalar' && node.source && node.text.includes('\n') && other) {
    const otherText = textOf(other);
    let start = 0;
    while (start < node.text.length - 1 && node.text[start] === otherText[start]) start++;
    return placeOf(spanWithin(node, start, start + 1));
  }
  const key = getKey(getIn(printed.node, path.slice(0, -1)), String(path.at(-1)));
  return placeOf(spanOfLine({ path, key, node })) ?? definitionOf(printed);
}

/** The patch that removes the field in this build, if the field was there at some step. */
function removerOf({ resource, trace }: Printed, address: Address): Place | null {
  const history = changesByLineage(trace).get(resource.lineage) ?? [];
  const last = history.findLast(({ change }) => lookUp(change.before?.node, address));
  const before = last?.change.before;
  if (!last || !before) return null;
  const versions = historyThrough(trace, before, pathOf(before.node, address), last.placed.index);
  return placeOf(versions.at(-1)?.removal?.at ?? last.placed.step.at);
}
