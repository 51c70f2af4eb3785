// An item without the key that its list is merged by. kubectl refuses it; kustomize loses items instead.

import { splitImage } from '../../../kustomize/transformers/image-name.ts';
import { nameOf } from '../../../resource/identity.ts';
import { code, listed } from '../../../words.ts';
import { addEntry, asWritten, remove, renameKey, replaceValue, type Value } from '../../../yaml/edit/index.ts';
import { entriesOf, get, isNull, itemsOf, type MapNode, type Node, textOf } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import type { Candidate } from '../../finding.ts';
import { nearMatches } from '../../shared/near.ts';
import type { Explanation, Fault, FaultContext, Merge } from './fault.ts';
import { asJsonPatch } from './keep-items.ts';
import { isListDirective, itemName } from './pairing.ts';
import { type ListSpot, positionsBy } from './patch-walk.ts';

const MOST_OFFERED = 3;

export function missingKey(list: ListSpot, merge: Merge): Fault[] {
  const [key] = list.keys;
  if (!key || merge.tool !== 'kustomize') return [];
  const lacksKey = (item: Node): item is MapNode =>
    item.kind === 'map' && item.keys.length > 0 && !textOf(get(item, key)) && !isListDirective(item);
  const item = list.patch.items.find(lacksKey);
  if (!item) return [];
  const name = code(list.key.text);
  const isUnusable = [item, ...itemsOf(list.before)].some((other) => (get(other, key)?.kind ?? 'scalar') !== 'scalar');

  const explain = (context: FaultContext): Explanation => {
    const notes = lostNote(list, key);
    const outcome = notes.length > 0 ? `${nameOf(merge.resource.node)} loses items` : 'it cannot be merged';
    return {
      severity: 'warning',
      message: isUnusable
        ? `${code(key)} cannot be the merge key of ${name}, so ${outcome}`
        : `This item of ${name} has no ${code(key)}, so ${outcome}`,
      label: isUnusable ? 'merged by a field that is not a plain value' : `needs ${code(key)}`,
      why: isUnusable
        ? 'A merge key must be a string or a number in every item. To kustomize, all items without one are the same item.'
        : `${name} is merged by ${code(key)}. kustomize takes an item without one for a match of every other, and reports nothing.`,
      notes,
      candidates: () => (isUnusable ? asJsonPatch(list, context) : keySupplied(item, key, list.patch, list.before)),
    };
  };
  return [{ code: 'missing-merge-key', at: isUnusable ? list.key : (item.keys[0] ?? item), explain }];
}

/** To kustomize, a plain value among maps is an item with no key. */
export function plainItem(list: ListSpot, merge: Merge): Fault[] {
  const [key] = list.keys;
  const plain = list.patch.items.filter((item) => item.kind === 'scalar' && !isNull(item));
  if (!key || !plain[0] || merge.tool !== 'kustomize') return [];
  const explain = (): Explanation => ({
    severity: 'warning',
    message: `This item is not a map, so ${code(list.key.text)} of ${nameOf(merge.resource.node)} does not get it`,
    label: `needs ${code(key)}`,
    why: `The items of ${code(list.key.text)} are maps, merged by ${code(key)}. kustomize takes an item without one for a match of every other, and reports nothing.`,
    notes: lostNote(list, key),
    candidates: () => [
      candidate(
        `Write each item as a map with a ${code(key)}`,
        ...plain.map((item) => replaceValue(item, itemFrom(item, key))),
      ),
    ],
  });
  return [{ code: 'missing-merge-key', at: plain[0], explain }];
}

/** A plain value as an item with this key: `regcred` is a name, and `A=1` a name and a value. */
export function itemFrom(node: Node, key: string): Value {
  const [, name, value] = (key === 'name' && /^([^=\s]+)=(.*)$/s.exec(textOf(node))) || [];
  return name ? { name, value } : { [key]: node };
}

function lostNote({ before, after }: ListSpot, key: string): string[] {
  const lost = itemsOf(before).filter((old) => !positionsBy(after, key).has(textOf(get(old, key))));
  return lost.length > 0 ? [`Lost: ${listed(lost.map(itemName))}.`] : [];
}

/** Ways to give `item`, of the patch's list, its key. */
export function keySupplied(
  item: MapNode,
  key: string,
  patch: Node | undefined,
  before: Node | undefined,
): Candidate[] {
  const slip = item.keys.find(({ text }) => nearMatches(text, [key]).length > 0);
  if (slip) return [candidate(`Rename ${code(slip.text)} to ${code(key)}`, renameKey(slip, key))];
  const previous = itemsOf(patch)[itemsOf(patch).findIndex(({ start }) => start === item.start) - 1];
  const continuesPrevious = previous?.kind === 'map' && item.keys.every(({ text }) => !get(previous, text));
  const joined = continuesPrevious
    ? candidate(
        `Make it part of ${itemName(previous)}, without a dash of its own`,
        entriesOf(item).map(([{ text }, value]) => addEntry(previous, text, asWritten(value))),
        remove(item),
      )
    : [];
  const named = likelyKeys(item, key, patch, before).map((value) =>
    candidate(`Add ${code(`${key}: ${textOf(value)}`)}`, addEntry(item, key, value, item.keys[0]?.text)),
  );
  return [joined, named].flat();
}

/** The keys of the old items that the patch does not name yet, those most like `item` first. */
export function likelyKeys(item: Node, key: string, patch: Node | undefined, before: Node | undefined): Node[] {
  const named = positionsBy(patch, key);
  return itemsOf(before)
    .filter((old) => textOf(get(old, key)) && !named.has(textOf(get(old, key))))
    .map((old) => ({ old, score: likeness(item, old) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_OFFERED)
    .map(({ old }) => get(old, key) as Node);
}

function likeness(item: Node, old: Node): number {
  const points = entriesOf(item).map(([{ text }, value]) => {
    const other = get(old, text);
    if (!other) return 0;
    const [a, b] = [textOf(value), textOf(other)];
    return a && (text === 'image' ? splitImage(a).name === splitImage(b).name : a === b) ? 10 : 1;
  });
  return points.reduce((sum: number, point) => sum + point, 0);
}
