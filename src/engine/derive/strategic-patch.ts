import type { FieldSchema, Schema } from '../schema/schema.ts';
import type { Tool } from '../trace/trace.ts';
import { sameValue } from '../yaml/equal.ts';
import { jsonText } from '../yaml/json-form.ts';
import {
  get,
  isNull,
  type ListNode,
  listNode,
  type MapNode,
  NOWHERE,
  type Node,
  type Path,
  stringNode,
  textOf,
} from '../yaml/node.ts';
import { changedFields, type Derived, type Field, mapOf, nullsIn, type Obstacle } from './merge-patch.ts';

/** The place in the resource for which a patch is being derived. */
interface Site {
  readonly tool: Tool;
  readonly obstacles: Obstacle[];
  readonly path: Path;
  readonly schema: FieldSchema | undefined;
}

const DELETE: Field = ['$patch', stringNode('delete', NOWHERE)];
const REPLACE = mapOf([['$patch', stringNode('replace', NOWHERE)]]);
const DIRECTIVE = /^\$(patch$|retainKeys$|setElementOrder|deleteFromPrimitiveList)/;

/**
 * The strategic merge patch with which `tool` turns `before` into `after`, which are both in JSON form. It holds only
 * the changes: `withIdentity` adds the kind and name that kustomize needs. Both tools have more quirks than `obstacles`
 * reports, so apply a patch before offering it.
 */
export function deriveStrategicPatch(before: MapNode, after: MapNode, schema: Schema, tool: Tool): Derived {
  const kind = textOf(get(before, 'kind'));
  const site: Site = {
    tool,
    obstacles: [],
    path: [],
    schema: schema.resource(textOf(get(before, 'apiVersion')), kind),
  };
  if (tool === 'kubectl' && !site.schema) block(site, `kubectl has no schema for the kind \`${kind}\``);
  return { patch: mapOf(mapFields(before, after, site)), obstacles: site.obstacles };
}

/** Adds the API version, kind, name and namespace of `resource` to the patch, unless the patch sets them itself. */
export function withIdentity(patch: MapNode, resource: Node): MapNode {
  const headed = (map: Node | undefined, source: Node | undefined, keys: string[]): Field[] => [
    ...new Map([...pick(source, keys), ...pick(map, map?.kind === 'map' ? map.keys.map(textOf) : [])]),
  ];
  const metadata = mapOf(headed(get(patch, 'metadata'), get(resource, 'metadata'), ['name', 'namespace']));
  return mapOf([...new Map(headed(patch, resource, ['apiVersion', 'kind', 'metadata'])).set('metadata', metadata)]);
}

function pick(map: Node | undefined, keys: readonly string[]): Field[] {
  return keys.flatMap((key): Field[] => (get(map, key) ? [[key, get(map, key) as Node]] : []));
}

function block(site: Site, why: string): void {
  site.obstacles.push({ path: site.path, why });
}

function step(site: Site, to: string | number): Site {
  const schema = typeof to === 'number' ? site.schema?.items() : site.schema?.field(to);
  return { ...site, path: [...site.path, to], schema };
}

function mapFields(before: MapNode, after: MapNode, parent: Site): Field[] {
  return changedFields(before, after, (key, old, value) => {
    const site = step(parent, key);
    const strategies = site.schema?.strategies ?? [];
    const replaced = site.tool === 'kubectl' && strategies.includes('replace');
    if (old?.kind === 'map' && value.kind === 'map' && !replaced) {
      const fields = mapFields(old, value, site);
      return fields.length > 0 ? [[key, mapOf(fields)]] : [];
    }
    if (old && sameValue(old, value)) return [];
    if (DIRECTIVE.test(key)) block(site, `\`${key}\` would be read as a directive`);
    if (old?.kind === 'list' && value.kind === 'list' && strategies.includes('merge')) {
      return mergedListFields(key, old, value, site);
    }
    if (old && site.tool === 'kustomize') checkRetyping(old, value, site);
    return [[key, written(value, site)]];
  });
}

function written(value: Node, site: Site): Node {
  site.obstacles.push(...nullsIn(value, site.path).slice(0, 1));
  return value;
}

function checkRetyping(old: Node, value: Node, site: Site): void {
  if (isNull(old) || isNull(value)) return;
  if (old.kind !== value.kind) block(site, `kustomize will not merge a ${value.kind} into a ${old.kind}`);
  else if (old.kind === 'scalar' && value.kind === 'scalar' && old.style !== 'plain' && value.tag !== 'str') {
    block(site, 'kustomize keeps the quotes of the value that it replaces');
  }
}

/** The patch fields for a list with the `merge` strategy. It merges by its keys, or as a set if it has none. */
function mergedListFields(name: string, before: ListNode, after: ListNode, site: Site): Field[] {
  const mergeKeys = site.schema?.mergeKeys ?? [];
  const all = [...before.items, ...after.items];
  // A second merge key, such as a port's `protocol`, only counts if at least one item has it.
  const keys = mergeKeys.filter((key, index) => index === 0 || all.some((item) => get(item, key)));
  const stub = (item: Node): Node => (keys.length > 0 ? mapOf(pick(item, keys)) : item);
  const identify = (item: Node): string => jsonText(stub(item));
  const positions = new Map(before.items.map((item, index) => [identify(item), index]));
  const wanted = new Set(after.items.map(identify));
  const origins = after.items.map((item) => positions.get(identify(item)) ?? -1);
  const gone = before.items.filter((item) => !wanted.has(identify(item)));
  const list = (items: readonly Node[]): Node => listNode(items, NOWHERE);

  const isKeyed = (item: Node): boolean => keys.every((key) => get(item, key)?.kind === 'scalar');
  const distinct = positions.size === before.items.length && wanted.size === after.items.length;
  // From this index on, the list holds only existing items in their existing order.
  const unsettled = origins.findLastIndex((from, to) => from < 0 || from > (origins[to + 1] ?? Infinity)) + 1;
  // With two keys kustomize puts new items first and leaves the order of the rest alone, whatever the patch says.
  const orderable = keys.length < 2 || origins.slice(0, unsettled).every((from) => from < 0);
  const removable = keys.length > 0 || gone.length === 0 || site.tool === 'kubectl';
  if (!all.every(isKeyed) || !distinct || !orderable || !removable) {
    checkKeys(after.items, keys, wanted.size, site);
    return [[name, list([REPLACE, ...(written(after, site) as ListNode).items])]];
  }

  const patches = after.items.map((item, to) => {
    const old = before.items[origins[to] as number];
    if (!old) return written(item, step(site, to));
    const fields = old.kind === 'map' && item.kind === 'map' ? mapFields(old, item, step(site, to)) : [];
    return fields.length > 0 ? mapOf([...pick(item, keys), ...fields]) : undefined;
  });
  const deletions = keys.length > 0 ? gone.map((item) => mapOf([...pick(item, keys), DELETE])) : [];

  if (site.tool === 'kustomize') {
    // kustomize moves the items that a patch names to the front. To keep the order, name every item ahead of them too.
    const named = keys.length < 2 ? Math.max(unsettled, patches.findLastIndex(Boolean) + 1) : 0;
    const items = after.items.flatMap((item, to) => patches[to] ?? (to < named ? stub(item) : []));
    return [[name, list([...items, ...deletions])]];
  }
  const fields: [string, readonly Node[]][] = [
    [`$setElementOrder/${name}`, unsettled > 0 ? after.items.map(stub) : []],
    [`$deleteFromPrimitiveList/${name}`, keys.length > 0 ? [] : gone],
    [name, [...patches.flatMap((patch) => patch ?? []), ...deletions]],
  ];
  return fields.flatMap(([key, items]): Field[] => (items.length > 0 ? [[key, list(items)]] : []));
}

/** Reports missing or repeated merge keys. They matter even with `$patch: replace`, as the list is still merged. */
function checkKeys(items: readonly Node[], [key, second]: readonly string[], distinct: number, site: Site): void {
  if (key && !items.every((item) => get(item, key)))
    block(site, `an item has no \`${key}\`, which this list is merged by`);
  else if (distinct < items.length) block(site, 'two items have the same merge key');
  else if (key && second) {
    const vague = new Set(items.filter((item) => !get(item, second)).map((item) => textOf(get(item, key))));
    const clashes = items.some((item) => get(item, second) && vague.has(textOf(get(item, key))));
    if (clashes) block(site, `two items have the same \`${key}\`, and one has no \`${second}\``);
  }
}
