// How kubectl's strategic merge combines two lists: maps by their merge key, and scalars as a set
// (apimachinery: pkg/util/strategicpatch/patch.go).
import { fail } from '../failure.ts';
import type { GoType } from '../schema/go-types.ts';
import { get, type MapNode, type Node, textOf } from '../yaml/node.ts';
import { arrange, identityOf, identityOfValue, type Keying, sampleItem } from './kubectl-merge-order.ts';

export interface ListField extends Keying {
  readonly itemType: GoType;
  readonly merges: boolean;
}

export interface MergedItems {
  readonly items: readonly Node[];
  /** The original list after kubectl has modified its array in place. `$setElementOrder` then uses this order. */
  readonly mutatedOriginal: readonly Node[];
  /** True if an item with `$patch: replace` replaced the list. */
  readonly replaced?: boolean;
}

/** `index` is the item's position in the original list, or past its end for an item that the patch added. */
type MergeItem = (item: MapNode, patch: MapNode, index: number) => MapNode;

/** With `deletes` (`$deleteFromPrimitiveList`), the patch's scalars are removed. Maps are still merged as usual. */
export function mergeItems(
  original: readonly Node[],
  patch: readonly Node[],
  field: ListField,
  mergeItem: MergeItem,
  deletes: boolean,
): MergedItems {
  const { path, mergeKey, itemType } = field;
  const sample = sampleItem([original, patch], path);
  if (sample?.kind === 'map') {
    if (!mergeKey) fail({ kind: 'strategic-list-unkeyed', at: patch[0] ?? sample, path, itemType });
    return mergeMaps(original as readonly MapNode[], patch as readonly MapNode[], field, mergeItem);
  }
  if (!deletes) return mergeScalars(original, patch, field);
  const unwanted = new Set(patch.map((item) => identityOfValue(item, path)));
  return { items: original.filter((item) => !unwanted.has(identityOfValue(item, path))), mutatedOriginal: original };
}

function mergeMaps(
  original: readonly MapNode[],
  patch: readonly MapNode[],
  field: ListField,
  mergeItem: MergeItem,
): MergedItems {
  const { deleted, replaced, plain } = readDirectives(patch, field);
  const byIdentity = new Map<string, { item: MapNode; index: number }>();
  const entries = original.flatMap((item, index) => {
    // A resource's item that lacks the merge key fails only later, if it is still in the list when that is sorted.
    const identity = get(item, field.mergeKey) ? identityOf(item, field) : '';
    if (deleted.has(identity)) return [];
    const entry = { item, index };
    if (!byIdentity.has(identity)) byIdentity.set(identity, entry);
    return [entry];
  });
  const kept = entries.map(({ item }) => item);
  if (replaced) return { items: arrange(plain, [], plain, field), mutatedOriginal: kept, replaced };

  for (const item of plain) {
    const identity = identityOf(item, field);
    const match = byIdentity.get(identity);
    if (match) {
      match.item = mergeItem(match.item, item, match.index);
    } else {
      // A new item is added as written, including any nulls and directives inside it.
      const entry = { item, index: original.length + entries.length - kept.length };
      byIdentity.set(identity, entry);
      entries.push(entry);
    }
  }
  const merged = entries.map(({ item }) => item);
  // Go appends new items into the space that deleted ones left in the original's array.
  return { items: arrange(merged, plain, kept, field), mutatedOriginal: merged.slice(0, original.length) };
}

function readDirectives(
  patch: readonly MapNode[],
  field: ListField,
): { deleted: Set<string>; replaced: boolean; plain: MapNode[] } {
  const { path } = field;
  const read = { deleted: new Set<string>(), replaced: false, plain: [] as MapNode[] };
  for (const item of patch) {
    const directive = get(item, '$patch');
    if (!directive) read.plain.push(item);
    else if (textOf(directive) === 'delete') read.deleted.add(identityOf(item, field));
    else if (textOf(directive) === 'replace') read.replaced = true;
    else if (textOf(directive) === 'merge') fail({ kind: 'strategic-list-directive-merge', at: directive, path });
    else fail({ kind: 'strategic-directive-unknown', at: directive, path, directive, map: item });
  }
  return read;
}

/** Up to this length, a list that Go has decoded has a capacity of the next power of two. */
const LONGEST_DOUBLED = 32;

function mergeScalars(original: readonly Node[], patch: readonly Node[], field: ListField): MergedItems {
  const both = [...original, ...patch];
  const identities = both.map((item) => identityOfValue(item, field.path));
  const unique = new Map<string, Node>();
  both.forEach((item, index) => {
    if (!unique.has(identities[index] as string)) unique.set(identities[index] as string, item);
  });
  // If the patch fits in the spare capacity of the original's array, Go's `append` reuses that array. Removing
  // duplicates then reorders the original list too.
  const sharesArray = both.length <= Math.min(LONGEST_DOUBLED, 2 ** Math.ceil(Math.log2(original.length)));
  const mutatedOriginal = sharesArray ? afterRemovingRepeats(both, field).slice(0, original.length) : original;
  return { items: arrange([...unique.values()], patch, mutatedOriginal, field), mutatedOriginal };
}

/** The array after `deduplicateScalars` in Go, which overwrites each duplicate with the current last item. */
function afterRemovingRepeats(items: readonly Node[], { path }: Keying): Node[] {
  const array = [...items];
  const identityAt = (index: number): string => identityOfValue(array[index] as Node, path);
  let length = array.length;
  for (let first = 0; first < length; first++) {
    for (let later = first + 1; later < length; later++) {
      while (later < length && identityAt(later) === identityAt(first)) array[later] = array[--length] as Node;
    }
  }
  return array;
}
