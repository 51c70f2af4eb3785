// What a patch asks for, read from its text and held against its result.

import { type Address, addressOf, labelOf } from '../derive/address.ts';
import { differencesBetween } from '../derive/differences.ts';
import { groupBy } from '../group.ts';
import { PATCH_FILE } from '../input.ts';
import { memoize } from '../memoize.ts';
import { parsePointer } from '../patch/pointer.ts';
import type { ListMerge, OperationRun } from '../patch/records.ts';
import { sameValue } from '../yaml/equal.ts';
import { toJsonForm } from '../yaml/json-form.ts';
import {
  childrenOf,
  entriesOf,
  get,
  getIn,
  isNull,
  itemsOf,
  type ListNode,
  type MapNode,
  type Node,
  textOf,
} from '../yaml/node.ts';
import type { Effect } from './run-patches.ts';

export interface Requests {
  /** The parts of the resource that the patch removes by name: with `remove`, `move`, `null` or a delete directive. */
  readonly removals: Node[];
  /** The places where the result is not what the patch says. */
  readonly unmet: Address[];
}

/** One place of a merge, in the resource on either side of it. */
interface Site {
  readonly address: Address;
  readonly before: Node | undefined;
  readonly after: Node | undefined;
}

/** The merge keys of each list that was merged, by the list's offset in the patch. */
type MergeKeys = ReadonlyMap<number, readonly string[]>;

const DELETE_FROM_LIST = '$deleteFromPrimitiveList/';

export const requestsOf = memoize(({ before, after: stored, change, patch, accepted }: Effect): Requests => {
  // The server respells quantities and drops empty values, and a request is no less met for that.
  const after = accepted?.sent ?? stored;
  if (change.operations) return combined(change.operations.map(ofOperation));
  return patch ? ofMerge(patch, { address: [], before, after }, mergeKeysIn(change.lists ?? [])) : combined([]);
});

function combined(parts: readonly Requests[]): Requests {
  return { removals: parts.flatMap(({ removals }) => removals), unmet: parts.flatMap(({ unmet }) => unmet) };
}

function ofOperation({ operation, before, after, path, replaced }: OperationRun): Requests {
  if (operation.op === 'remove') return { removals: replaced ? [replaced] : [], unmet: [] };
  const moved = operation.op === 'move' ? nodeAt(before, operation.from ?? '') : undefined;
  const value = getIn(after, path);
  // An operation can overwrite what an earlier one added.
  const undone = (replaced && value ? differencesBetween(replaced, value, addressOf(before, path)) : []).filter(
    (difference) => difference.kind === 'removed' && difference.before.source?.file === PATCH_FILE,
  );
  return { removals: moved ? [moved] : [], unmet: undone.map(({ address }) => address) };
}

function nodeAt(document: Node, pointer: string): Node | undefined {
  return parsePointer(pointer).reduce<Node | undefined>(
    (node, step) => (node?.kind === 'list' ? node.items.at(Number(step)) : get(node, step)),
    document,
  );
}

function mergeKeysIn(lists: readonly ListMerge[]): MergeKeys {
  return new Map(
    lists.flatMap(({ patch, outcome }) => (outcome.how === 'merged' ? [[patch.start, outcome.keys]] : [])),
  );
}

function isDeletion(patch: Node): boolean {
  return textOf(get(patch, '$patch')) === 'delete';
}

function ofMerge(patch: Node, site: Site, mergeKeys: MergeKeys): Requests {
  const { address, before, after } = site;
  if (isNull(patch) || isDeletion(patch)) {
    // kubectl leaves an empty map where one was deleted.
    const remains = after && !isNull(after) && (after.kind === 'scalar' || childrenOf(after).length > 0);
    return { removals: before ? [before] : [], unmet: remains ? [address] : [] };
  }
  if (patch.kind === 'map') return ofMap(patch, site, mergeKeys);
  if (patch.kind === 'list') return ofList(patch, site, mergeKeys);
  // kustomize may keep the old value's quotes, which turns a number into a string of the same text.
  const isMet = after?.kind === 'scalar' && (after.text === patch.text || sameValue(after, toJsonForm(patch)));
  return { removals: [], unmet: isMet ? [] : [address] };
}

function ofMap(patch: MapNode, { address, before, after }: Site, mergeKeys: MergeKeys): Requests {
  const siteOf = (key: string): Site => ({
    address: [...address, key],
    before: get(before, key),
    after: get(after, key),
  });
  return combined(
    entriesOf(patch).flatMap(([{ text: key }, value]) => {
      if (key.startsWith(DELETE_FROM_LIST))
        return itemsOf(value).map((item) => ofItemDeletion(item, [], siteOf(key.slice(DELETE_FROM_LIST.length))));
      return /^\$(?:patch$|retainKeys$|setElementOrder\/)/.test(key) ? [] : ofMerge(value, siteOf(key), mergeKeys);
    }),
  );
}

function ofList(patch: ListNode, site: Site, mergeKeys: MergeKeys): Requests {
  const keys = mergeKeys.get(patch.start);
  const keyOf = (item: Node): string => (keys?.[0] ? textOf(get(item, keys[0])) : labelOf(item));
  const [olds, news] = [groupBy(itemsOf(site.before), keyOf), groupBy(itemsOf(site.after), keyOf)];
  const isListDirective = (item: Node): boolean => childrenOf(item).length === 1 && !!get(item, '$patch');
  const deletions = patch.items
    .filter(isDeletion)
    .map((item) => (isListDirective(item) ? ofMerge(item, site, mergeKeys) : ofItemDeletion(item, keys ?? [], site)));

  const settings = patch.items
    .filter((item) => !isDeletion(item) && !isListDirective(item))
    .map((item, position) => {
      const address = [...site.address, { item: labelOf(item) }];
      // An item whose merge key is null matches none, so kubectl adds it instead of removing that key.
      if (keys?.[0] && isNull(get(item, keys[0]))) return { removals: [], unmet: [address] };
      const before = olds.get(keyOf(item))?.find((old) => !keys || hasKeysOf(item, keys, old));
      const results = (keys && news.get(keyOf(item))) || [keys ? undefined : itemsOf(site.after)[position]];
      // Several items can share a merge key. The request is met if one of them shows it.
      return results
        .map((after) => ofMerge(item, { address, before, after }, mergeKeys))
        .reduce((best, other) => (other.unmet.length < best.unmet.length ? other : best));
    });
  return combined([...deletions, ...settings]);
}

function ofItemDeletion(item: Node, keys: readonly string[], { address, before, after }: Site): Requests {
  const matches = itemsOf(before).filter((other) => hasKeysOf(item, keys, other));
  // The tools delete every item with the merge key. Where the patch's other fields tell those apart, it names fewer.
  const fields = entriesOf(item).map(([{ text }]) => text);
  const closest = matches.filter((other) => hasKeysOf(item, fields, other));
  const remains = itemsOf(after).some((other) => hasKeysOf(item, keys, other));
  return {
    removals: closest.length > 0 ? closest : matches,
    unmet: remains ? [[...address, { item: labelOf(item) }]] : [],
  };
}

/** Whether `other` agrees with a patch's item on the merge keys that both have. Without such keys, labels decide. */
function hasKeysOf(item: Node, keys: readonly string[], other: Node): boolean {
  const shared = keys.filter((key) => get(item, key) && get(other, key));
  if (shared.length === 0) return labelOf(item) === labelOf(other);
  return shared.every((key) => textOf(get(item, key)) === textOf(get(other, key)));
}
