// Merges a list by key in kustomize's two passes (kustomize: kyaml/yaml/walk/associative_sequence.go). The first pass
// merges the items that share a key, taking the patch's keys before the resource's. That is why patched items move to
// the front. The second pass writes the resource's items over that result.
import { textUnlessNull } from '../resource/identity.ts';
import { setField } from '../resource/set-field.ts';
import { get, isNull, type ListNode, type MapNode, type Node, scalar, textOf } from '../yaml/node.ts';
import { isBlank, takeMapDirective } from './kustomize-merge-directive.ts';
import { type Identity, Items, keyOf, SELF } from './kustomize-merge-items.ts';

interface ListJob {
  readonly list: ListNode;
  /** The same object as `list` if the list is new to the resource. */
  readonly patch: ListNode | undefined;
  /** The merge keys. Empty for a list of scalars. */
  readonly keys: readonly string[];
  /** For an item that the resource lacks, `position` is the length of the list. */
  mergeItem(item: Node | undefined, change: Node | undefined, position: number): Node | undefined;
  /** Fails on an item of the wrong kind. */
  refuse(item: Node): never;
}

export function mergeItems(job: ListJob): readonly Node[] {
  const { list, patch, refuse } = job;
  const { keys, identities } = identify([...(patch?.items ?? []), ...list.items], job.keys);
  const firstKey = keys[0] as string;
  const own = new Items(list.items, firstKey, refuse);
  const changes = patch === list ? own : new Items(patch?.items ?? [], firstKey, refuse);
  const result = new Items([], firstKey, refuse);
  for (const identity of identities) {
    const merged = mergeOne(identity, own, changes, job);
    if (merged) result.set(identity, merged);
    else own.remove(identity);
  }
  for (const item of own.all()) putBack(item, keys, result, job);
  return result.all();
}

function mergeOne(identity: Identity, own: Items, changes: Items, { list, mergeItem }: ListJob): Node | undefined {
  const given = identity.filter(([, text]) => text);
  const slot = own.find(given.length > 0 ? given : identity);
  const changeSlot = changes.find(given.length > 0 ? given : identity);
  const change = changeSlot?.item;
  let merged = mergeItem(slot?.item, change, slot?.position ?? list.items.length);
  const undone = slot && isUndone(slot.item, change);
  // kyaml removes the directive from the patch item, so it has no effect if the same item is matched again.
  if (changeSlot && change?.kind === 'map') changeSlot.item = takeMapDirective(change, true).rest;
  if (!merged || isBlank(merged)) return undefined;
  if (merged.kind === 'map') merged = withKeys(merged, given);
  if (slot && !undone) slot.item = merged;
  return merged;
}

/**
 * `$patch: replace` on an item has no effect: the resource's item is left as it was, and the second pass restores it.
 */
export function isUndone(item: Node, change: Node | undefined): boolean {
  return change !== item && change?.kind === 'map' && takeMapDirective(change, true).directive === 'replace';
}

/** Restores any merge key that the merge removed from an item. */
function withKeys(item: MapNode, identity: Identity): MapNode {
  return identity.reduce(
    (map, [key, text]) => (get(map, key) ? map : setField(map, key, scalar(text, 'untagged', 'plain', item))),
    item,
  );
}

function putBack(item: Node, keys: readonly string[], result: Items, { refuse }: ListJob): void {
  if (keys[0] !== SELF && item.kind !== 'map' && !isNull(item)) refuse(item);
  const texts = keys.flatMap((key) => keyOf(item, key) ?? []).map(textOf);
  // If the item lacks a key, kyaml pairs its remaining values with the first keys, and appends it once per missing key.
  const identity = texts.map((text, index) => [keys[index] as string, text] as const);
  for (let missing = keys.length - texts.length; missing > 0; missing--) result.append(item);
  if (texts.length === 0) {
    // An item with none of the keys removes all the items before it.
    result.clear();
    if (!isNull(item)) result.append(item);
    return;
  }
  // With several keys, the resource's items move to the end in their old order, so only new items come first.
  if (keys.length > 1) result.remove(identity);
  result.set(identity, item);
}

/** The distinct identities of the items, in order. A merge key counts only if at least one item has it. */
function identify(
  items: readonly Node[],
  mergeKeys: readonly string[],
): { keys: readonly string[]; identities: Identity[] } {
  const all = mergeKeys.length > 0 ? mergeKeys : [SELF];
  const distinct = new Map<string, string[]>();
  for (const item of items) {
    const texts = all.map((key) => (key === SELF ? textOf(item) : textUnlessNull(get(item, key))));
    distinct.set(texts.join('\0'), texts);
  }
  const rows = [...distinct.values()];
  if (all.length > 1) fillGaps(rows);
  const used = all.filter((_, column) => rows.some((row) => row[column]));
  const keys = used.length > 0 ? used : all;
  return { keys, identities: rows.map((row) => keys.map((key) => [key, row[all.indexOf(key)] as string] as const)) };
}

/**
 * Fills a missing key from a matching item: port 80 with no protocol is identified as port 80 with the protocol that
 * another item has. The items themselves do not change.
 */
function fillGaps(rows: string[][]): void {
  const everyIndex = [...rows.keys()];
  const indexesByFirst = new Map<string | undefined, number[]>();
  for (const index of everyIndex) {
    const first = rows[index]?.[0];
    indexesByFirst.set(first, [...(indexesByFirst.get(first) ?? []), index]);
  }
  for (const index of everyIndex) {
    const row = rows[index] as string[];
    const others = row[0] ? [...(indexesByFirst.get(row[0]) ?? []), ...(indexesByFirst.get('') ?? [])] : everyIndex;
    for (const otherIndex of others.toSorted((a, b) => a - b)) {
      const other = rows[otherIndex] as string[];
      const agree = row.every((text, column) => !text || !other[column] || text === other[column]);
      if (!agree || !row.some((text, column) => text === other[column])) continue;
      rows[index] = row.map((text, column) => text || (other[column] as string));
      rows[otherIndex] = rows[index];
    }
  }
}
