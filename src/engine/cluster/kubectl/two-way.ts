// The strategic merge patch from one object to another, as kubectl works it out, oddities included
// (apimachinery: pkg/util/strategicpatch/patch.go, diffMaps). Directives come from no file, so they have no span.
import { goValue } from '../../go-format.ts';
import { arrange, identityOf, type Keying, sampleItem } from '../../patch/kubectl-merge-order.ts';
import { MapBuilder } from '../../patch/map-builder.ts';
import { elementOf, fieldOf, type GoField, type GoType } from '../../schema/go-types.ts';
import { sameValue } from '../../yaml/equal.ts';
import {
  entriesOf,
  get,
  isNull,
  type ListNode,
  listNode,
  type MapNode,
  mapNode,
  NOWHERE,
  type Node,
  type Path,
  type Scalar,
  stringNode,
  withField,
} from '../../yaml/node.ts';
import { fromPlain } from '../../yaml/plain.ts';
import { compareCodePoints } from '../../yaml/print/key-order.ts';

export const SET_ORDER = '$setElementOrder';
export const NULL = fromPlain(null, NOWHERE);

interface Site {
  readonly type: GoType | undefined;
  readonly path: Path;
  /** Whether the patch has what is new or changed, and whether it has what is gone. */
  readonly sets: boolean;
  readonly removes: boolean;
  readonly retainsKeys?: boolean;
}

const word = (text: string): Scalar => stringNode(text, NOWHERE);

export function diffMaps(from: MapNode, to: MapNode, site: Site): MapNode {
  const patch = new MapBuilder(mapNode([], [], to));
  for (const [key, value] of entriesOf(to)) {
    const old = get(from, key.text);
    const field = fieldOf(site.type, key.text);
    const inside = { ...site, path: [...site.path, key.text], type: field?.type, retainsKeys: field?.retainsKeys };
    if (old?.kind === 'map' && value.kind === 'map') {
      // A map that is replaced is sent even if it is the same, so a PodDisruptionBudget is always "configured".
      const inner = field?.strategy === 'replace' ? undefined : diffMaps(old, value, inside);
      if (inner ? inner.keys.length > 0 : site.sets) patch.set(key, inner ?? value);
    } else if (old?.kind === 'list' && value.kind === 'list' && field?.strategy === 'merge') {
      const { items, unwanted, order } = diffLists(old, value, field, { ...inside, type: elementOf(field.type) });
      if (items.length > 0) patch.set(key, listNode(items, value));
      if (unwanted?.[0]) patch.set(word(`$deleteFromPrimitiveList/${key.text}`), listNode(unwanted, NOWHERE));
      if (order?.[0]) patch.set(word(`${SET_ORDER}/${key.text}`), listNode(order, NOWHERE));
    } else if (site.sets && !sameValue(old, value)) patch.set(key, value);
  }
  const gone = entriesOf(from).filter(([key]) => !get(to, key.text));
  if (site.removes) for (const [key] of gone) patch.set(key, NULL);
  const done = patch.finish();
  const kept = entriesOf(to).flatMap(([key, value]) => (isNull(value) ? [] : key.text));
  const differs = done.keys.length > 0 || gone.some(([, value]) => !isNull(value));
  if (!site.retainsKeys || kept.length === 0 || !differs) return done;
  return withField(done, '$retainKeys', fromPlain(kept.sort(compareCodePoints), NOWHERE));
}

interface ListDiff {
  readonly items: readonly Node[];
  readonly unwanted?: readonly Node[];
  readonly order?: readonly Node[];
}

function diffLists(from: ListNode, to: ListNode, { mergeKey }: GoField, site: Site): ListDiff {
  if (from.items.length === 0) return { items: site.sets ? to.items : [] };
  const keying: Keying = { path: site.path, mergeKey };
  const inOrder = (items: readonly Node[]): Node[] => arrange(items, to.items, [], keying);
  if (sampleItem([from.items, to.items], site.path)?.kind !== 'map') {
    const pairs = paired(from.items, to.items, goValue);
    const items = site.sets ? pairs.flatMap(([old, item]) => (old ? [] : (item as Node))) : [];
    const gone = site.removes ? pairs.flatMap(([old, item]) => (item ? [] : (old as Node))) : [];
    // kubectl has sorted the old list in place by now, so a list that is not in sorted order always differs.
    const sorted = listNode(
      pairs.flatMap(([old]) => old ?? []),
      from,
    );
    const isOrdered = gone.length > 0 || (site.sets && !sameValue(sorted, to));
    const unwanted = [...new Map(gone.map((item) => [goValue(item), item])).values()];
    return { items: inOrder(items), unwanted, order: isOrdered ? to.items : undefined };
  }

  const keyOf = (item: Node): Node => {
    identityOf(item, keying);
    return get(item, mergeKey) as Node;
  };
  const reference = (item: Node): MapNode => mapNode([word(mergeKey)], [keyOf(item)], NOWHERE);
  const changed: Node[] = [];
  const removed: Node[] = [];
  for (const [old, item] of paired(from.items, to.items, (each) => goValue(keyOf(each)))) {
    if (old && item) {
      const inner = diffMaps(old as MapNode, item as MapNode, site);
      if (inner.keys.length > 0) changed.push(withField(inner, mergeKey, keyOf(item)));
    } else if (item && site.sets) changed.push(item);
    else if (old && site.removes) removed.push(withField(reference(old), '$patch', word('delete')));
  }
  const items = [...inOrder(changed), ...removed];
  const isMoved = !sameValue(listNode(from.items.map(keyOf), from), listNode(to.items.map(keyOf), to));
  return { items, order: items.length > 0 || (site.sets && isMoved) ? to.items.map(reference) : undefined };
}

/**
 * Sorts both lists by key and pairs them off. kubectl's sort takes equal keys for "less", which reverses them: of two
 * ports with one number, the last is paired first.
 */
function paired(from: readonly Node[], to: readonly Node[], keyOf: (item: Node) => string): [Node?, Node?][] {
  const sorted = (items: readonly Node[]) =>
    items
      .map((item) => ({ item, key: keyOf(item) }))
      .reverse()
      .sort((a, b) => compareCodePoints(a.key, b.key));
  const [left, right] = [sorted(from), sorted(to)];
  const pairs: [Node?, Node?][] = [];
  for (let [l, r] = [0, 0]; l < left.length || r < right.length; ) {
    const [old, item] = [left[l], right[r]];
    const order = old && item ? compareCodePoints(old.key, item.key) : old ? -1 : 1;
    pairs.push([order <= 0 ? left[l++]?.item : undefined, order >= 0 ? right[r++]?.item : undefined]);
  }
  return pairs;
}
