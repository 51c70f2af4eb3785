// Fixes that give a list the items it was meant to have, where the merge will not.

import { deriveJsonPatch } from '../../../derive/json-patch.ts';
import { fingerprintOf } from '../../../derive/match-items.ts';
import { targetsFor } from '../../../derive/targets.ts';
import { attempt, Stop } from '../../../failure.ts';
import { addTo } from '../../../group.ts';
import { PATCH_FILE } from '../../../input.ts';
import { documentOf } from '../../../resource/document.ts';
import type { Resource } from '../../../resource/resource.ts';
import { code } from '../../../words.ts';
import { addEntry, type Edit, insertItem, remove, renderYaml, replaceValue, setAt } from '../../../yaml/edit/index.ts';
import {
  entriesOf,
  get,
  getIn,
  isNull,
  itemsOf,
  type ListNode,
  type MapNode,
  type Node,
  setIn,
} from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import type { Candidate } from '../../finding.ts';
import type { FaultContext, Merge } from './fault.ts';
import { fieldsLeftOut, hasUnmatchedDelete, intended, isListDirective, pairItems } from './pairing.ts';
import { directiveOf, IDENTITY, isList, type ListSpot, type Spot, sameListIn } from './patch-walk.ts';

/** Writes the whole list into the patch. Not where its targets have different lists, since each would get the same. */
export function restated(title: string, list: ListSpot, { merges }: FaultContext): Candidate[] {
  const versions = new Set(merges.map((merge) => itemsOf(sameListIn(merge, list)?.before).map(fingerprintOf).join()));
  if (versions.size > 1 || hasUnmatchedDelete(list.before, list.patch)) return [];
  const note = 'The patch then has to follow later changes to the original list.';
  return [{ ...candidate(title, restate(list.before, list.patch)), note }];
}

function restate(old: Node | undefined, patch: Node): Edit[] {
  if (patch.kind === 'scalar') return [];
  if (patch.kind === 'list') return restateList(old, patch);
  const leftOut = new Set(directiveOf(patch) === 'replace' ? [] : fieldsLeftOut(old, patch));
  return [
    ...entriesOf(patch).flatMap(([key, value]) =>
      key.text === '$patch' || isNull(value) || directiveOf(value) === 'delete'
        ? remove(key)
        : restate(get(old, key.text), value),
    ),
    ...entriesOf(old).flatMap(([{ text }, value]) => (leftOut.has(text) ? addEntry(patch, text, value) : [])),
  ];
}

function restateList(before: Node | undefined, patch: ListNode): Edit[] {
  const old = patch.items.some(isListDirective) ? [] : itemsOf(before);
  const origins = pairItems(before, patch);
  const positions = new Map(origins.map((from, to) => [from, to]));
  let next = 0;
  const insertions = old.flatMap((item, from) => {
    const to = positions.get(from);
    if (to === undefined) return insertItem(patch, next, item);
    next = to + 1;
    return [];
  });
  const edits = patch.items.flatMap((item, to) =>
    isListDirective(item) || directiveOf(item) === 'delete' ? remove(item) : restate(old[origins[to] as number], item),
  );
  return [...insertions, ...edits];
}

type Wanted = (list: ListSpot) => Node | undefined;

const asIntended: Wanted = ({ before, patch }) => intended(before, patch);

/** Changes the list with a JSON patch instead, which leaves the other items alone. */
export function asJsonPatch(list: ListSpot, context: FaultContext, wanted = asIntended): Candidate[] {
  const title = `Change ${code(list.key.text)} with a JSON patch, keeping the other items`;
  const [merge] = context.merges as [Merge];
  if (wanted === asIntended && hasUnmatchedDelete(list.before, list.patch)) return [];
  if (merge.tool === 'kustomize') return asJsonEntries(title, list, context, wanted);
  const place = placeAfter(list);
  const value = wanted(list);
  if (context.merges.length > 1 || !place || !value) return [];
  return asKubectlJson(title, merge.resource.node, setIn(merge.after, place, value));
}

export function asKubectlJson(title: string, before: MapNode, after: Node): Candidate[] {
  const operations = operationsBetween(before, after);
  return operations ? [{ title, changes: { [PATCH_FILE]: renderYaml(operations) }, type: 'json' }] : [];
}

/** The merge may have moved the items on the way to a spot. */
function placeAfter({ parent, path, after }: Spot): (string | number)[] | undefined {
  if (!parent) return [];
  const above = placeAfter(parent);
  return above && after && [...above, isList(parent) ? itemsOf(parent.after).indexOf(after) : (path.at(-1) as string)];
}

function operationsBetween(before: MapNode, after: Node): ListNode | undefined {
  const operations = attempt(() =>
    deriveJsonPatch(documentOf({ node: before }), documentOf({ node: after as MapNode })),
  );
  return operations instanceof Stop ? undefined : operations;
}

/** The new entries go ahead of the merge, where list positions are still those of the resources as they are written. */
function asJsonEntries(title: string, list: ListSpot, context: FaultContext, wanted: Wanted): Candidate[] {
  const { run, merges } = context;
  const patches = merges.flatMap((merge) => {
    const own = sameListIn(merge, list);
    const { node } = merge.resource;
    const value = own && wanted(own);
    const isReachable = own && getIn(node, own.path.slice(0, own.path.findLastIndex(Number.isInteger) + 1));
    return (value && isReachable && operationsBetween(node, setIn(node, own.path, value))) || [];
  });
  if (!run.entry || run.via !== 'patches' || patches.length < merges.length) return [];
  const texts = patches.map((operations) => renderYaml(operations).trimEnd());
  const [{ document, resource }] = merges as [Merge];
  const leftover = partAbout(list) ?? (run.documents.length > 1 ? document : undefined);
  if (leftover || new Set(texts).size > 1)
    return [candidate(title, entriesAhead(context, texts), remove(leftover ?? run.entry))];
  const targeting = run.target ? [] : setAt(run.entry, ['target'], targetsFor([resource], [])[0]);
  return [candidate(title, replaceValue(document, patches[0]), targeting)];
}

/** New `patches` entries ahead of this one, which give each of its targets the patch at the same place in `texts`. */
export function entriesAhead({ layer, run, merges }: FaultContext, texts: readonly string[]): Edit[] {
  const entries = get(layer.kustomization?.node, 'patches');
  if (entries?.kind !== 'list') return [];
  const position = entries.items.findIndex(({ start }) => start === run.entry?.start);
  const groups = new Map<string, Resource[]>();
  merges.forEach(({ resource }, index) => {
    const text = texts[index] as string;
    addTo(groups, text, resource);
  });
  return [...groups].flatMap(([patch, resources]) =>
    targetsFor(resources, run.matched, run.target).map((target) => insertItem(entries, position, { target, patch })),
  );
}

/** Adds a JSON patch for the same targets, beside the entry with these edits, or instead of it. */
export function withOperations(
  title: string,
  operations: object[],
  context: FaultContext,
  edits: Edit[] | 'instead',
): Candidate[] {
  const { run, merges } = context;
  if (!run.entry || run.via !== 'patches') return [];
  const text = renderYaml(operations).trimEnd();
  const entries = entriesAhead(
    context,
    merges.map(() => text),
  );
  return [candidate(title, entries, edits === 'instead' ? remove(run.entry) : edits)];
}

/** The largest part of the patch that is about this spot alone. Undefined where that is the whole document. */
function partAbout(spot: Spot): Node | undefined {
  const { parent } = spot;
  if (!parent) return undefined;
  const own = isList(parent) ? spot.patch : (spot.key as Node);
  const naming = isList(parent.parent) ? parent.parent.keys : parent.parent ? [] : IDENTITY;
  const parts = isList(parent) ? parent.patch.items : parent.patch.keys.filter(({ text }) => !naming.includes(text));
  const setsMetadata = entriesOf(get(parent.patch, 'metadata')).some(([{ text }]) => !/^name(space)?$/.test(text));
  return parts.length === 1 && !setsMetadata ? partAbout(parent) : own;
}
