// The patch that client-side apply sends. What to set comes from comparing the manifest with the live object, and what to
// remove from comparing it with the last applied manifest (apimachinery: pkg/util/strategicpatch/patch.go).
import { mergeItems } from '../../patch/kubectl-merge-list.ts';
import { arrange, checkFollowsOrder, type Keying } from '../../patch/kubectl-merge-order.ts';
import { MapBuilder } from '../../patch/map-builder.ts';
import { elementOf, fieldOf, type GoType } from '../../schema/go-types.ts';
import { sameValue } from '../../yaml/equal.ts';
import {
  entriesOf,
  get,
  isNull,
  itemsOf,
  listNode,
  type MapNode,
  mapNode,
  NOWHERE,
  type Node,
  type Path,
} from '../../yaml/node.ts';
import { diffMaps, NULL, SET_ORDER } from './two-way.ts';

export interface Versions {
  readonly lastApplied: MapNode;
  readonly manifest: MapNode;
  readonly live: MapNode;
}

export function threeWayStrategic({ lastApplied, manifest, live }: Versions, type: GoType): MapNode {
  const changes = diffMaps(live, manifest, { type, path: [], sets: true, removes: false });
  const removals = diffMaps(lastApplied, manifest, { type, path: [], sets: false, removes: true });
  return joined(removals, changes, type, []);
}

/** Merges one patch into another, keeping the directives of both. */
function joined(removals: MapNode, changes: MapNode, type: GoType | undefined, path: Path): MapNode {
  const patch = new MapBuilder(removals);
  for (const [key, value] of entriesOf(changes)) {
    const other = get(removals, key.text);
    const field = fieldOf(type, key.text);
    const inside = [...path, key.text];
    if (value.kind === 'map' && other?.kind === 'map') patch.set(key, joined(other, value, field?.type, inside));
    else if (value.kind !== 'list' || field?.strategy !== 'merge') patch.set(key, value);
    else {
      const keying: Keying = { path: inside, mergeKey: field.mergeKey };
      const order = get(changes, `${SET_ORDER}/${key.text}`);
      if (order?.kind === 'list') checkFollowsOrder(value, order, keying);
      const itemType = elementOf(field.type);
      const joinItems = (left: MapNode, right: MapNode): MapNode => joined(left, right, itemType, inside);
      const { items } = other
        ? mergeItems(itemsOf(other), value.items, { ...keying, itemType, merges: true }, joinItems, false)
        : value;
      patch.set(key, listNode(order ? arrange(items, itemsOf(order), itemsOf(other), keying) : items, value));
    }
  }
  const { keys, values } = patch.finish();
  return mapNode(keys, values, changes);
}

/** For kinds that take no strategic merge (apimachinery: pkg/util/jsonmergepatch/patch.go). */
export function threeWayMerge({ lastApplied, manifest, live }: Versions): MapNode {
  return joined(removalsFrom(lastApplied, manifest), changesTo(live, manifest), undefined, []);
}

/** A null in the manifest is no change, and nor is a map that holds only nulls. */
function changesTo(live: Node | undefined, manifest: MapNode): MapNode {
  const patch = new MapBuilder(mapNode([], [], manifest));
  for (const [key, value] of entriesOf(manifest)) {
    const old = get(live, key.text);
    if (isNull(value) || sameValue(old, value)) continue;
    const inner =
      value.kind === 'map' && (value.keys.length > 0 || old?.kind === 'map') ? changesTo(old, value) : undefined;
    if (!inner || inner.keys.length > 0) patch.set(key, inner ?? value);
  }
  return patch.finish();
}

/** A null in the manifest removes its field only when it is new there. */
function removalsFrom(lastApplied: Node | undefined, manifest: MapNode): MapNode {
  const patch = new MapBuilder(mapNode([], [], manifest));
  for (const [key] of entriesOf(lastApplied)) if (!get(manifest, key.text)) patch.set(key, NULL);
  for (const [key, value] of entriesOf(manifest)) {
    const old = get(lastApplied, key.text);
    const inner = value.kind === 'map' ? removalsFrom(old, value) : mapNode([], [], NOWHERE);
    if (inner.keys.length > 0) patch.set(key, inner);
    else if (isNull(value) && !isNull(old)) patch.set(key, value);
  }
  return patch.finish();
}
