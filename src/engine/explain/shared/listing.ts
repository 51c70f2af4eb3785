// Finds an entry of a kustomization's lists, and moves it.

import { failedLayers } from '../../trace/steps.ts';
import type { Layer, Trace } from '../../trace/trace.ts';
import { code } from '../../words.ts';
import { asWritten, type Edit, remove, renameKey, replaceValue, setAt, type Value } from '../../yaml/edit/index.ts';
import {
  entriesOf,
  get,
  getKey,
  itemsOf,
  type ListNode,
  type MapNode,
  type Node,
  type Scalar,
  type Span,
} from '../../yaml/node.ts';
import { candidate } from '../candidate.ts';
import type { Candidate } from '../finding.ts';
import { contains } from './spans.ts';

/** An entry of one of a kustomization's lists. */
export interface Listing {
  readonly root: MapNode;
  readonly field: string;
  readonly list: ListNode;
  readonly item: Node;
}

/** The entry that holds this text, in one of the kustomizations that were under way. */
export function listingOf(trace: Trace, at: Span, layers: readonly Layer[] = failedLayers(trace)): Listing | undefined {
  for (const { kustomization } of layers.toReversed()) {
    for (const [key, list] of entriesOf(kustomization?.node)) {
      const item = itemsOf(list).find((candidate) => contains(candidate, at));
      if (kustomization && item) return { root: kustomization.node, field: key.text, list: list as ListNode, item };
    }
  }
  return undefined;
}

/** Takes the entry out, and its field too if nothing else is in it, unless that would leave the kustomization empty. */
export function unlist({ root, list, item }: Listing): Edit {
  const isOnlyField = root.keys.filter(({ text }) => text !== 'apiVersion' && text !== 'kind').length === 1;
  return remove(list.items.length > 1 || isOnlyField ? item : list);
}

/** Adds an entry to a list, which need not exist yet. */
export function enlist(root: MapNode, field: string, value: Value): Edit {
  return setAt(root, [field, itemsOf(get(root, field)).length], value);
}

/** Moves the entry to another field, as `value` if one is given. */
export function relist(listing: Listing, field: string, value?: Value): Edit[] {
  const { root, list, item } = listing;
  if (list.items.length === 1 && !get(root, field)) {
    const rename = renameKey(getKey(root, listing.field) as Scalar, field);
    return value === undefined ? [rename] : [rename, replaceValue(item, value)];
  }
  return [unlist(listing), enlist(root, field, value ?? asWritten(item))];
}

/** Takes out the entry that holds this text, which the title names. */
export function removingEntry(trace: Trace, at: Span, name: string): Candidate[] {
  const listing = listingOf(trace, at);
  return listing
    ? [candidate(`Remove ${name ? code(name) : 'the entry'} from ${code(listing.field)}`, unlist(listing))]
    : [];
}
