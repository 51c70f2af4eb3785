// kustomize's strategic merge (kustomize: kyaml/yaml/merge2/merge2.go, kyaml/yaml/walk/walk.go). It visits the whole
// resource, not only the fields in the patch. A part of the patch that the resource lacks is merged with itself (`value
// === patch` below). Both have side effects: for example, a key with no value is removed.
import { fail } from '../failure.ts';
import { memoize } from '../memoize.ts';
import { textUnlessNull } from '../resource/identity.ts';
import { isEmpty } from '../resource/read.ts';
import { inStyleOf, quotedIfAmbiguous } from '../resource/set-field.ts';
import { commentDefinition } from '../schema/comment.ts';
import type { FieldSchema, Schema } from '../schema/schema.ts';
import { withoutComment } from '../yaml/comments/key-comment.ts';
import {
  get,
  getKey,
  indexOfKey,
  isNull,
  type ListNode,
  listNode,
  type MapNode,
  mapNode,
  type Node,
  type Scalar,
  scalar,
  withItems,
} from '../yaml/node.ts';
import { takeListDirective, takeMapDirective } from './kustomize-merge-directive.ts';
import { isUndone, mergeItems } from './kustomize-merge-list.ts';
import type { ListMerge, ListOutcome } from './records.ts';

export interface Merged {
  /** Undefined if the patch deletes the resource. */
  readonly after: MapNode | undefined;
  readonly lists: readonly ListMerge[];
}

interface Walk {
  readonly schema: Schema;
  readonly resource: MapNode;
  /** The path of the value being merged. */
  readonly path: (string | number)[];
  readonly lists: ListMerge[];
  /** The innermost item of a merged list on `path`, with the length of the path to it. */
  readonly item?: { readonly depth: number; readonly mergeKeys: readonly string[] };
}

export function strategicMerge(resource: MapNode, patch: MapNode, schema: Schema): Merged {
  const walk: Walk = { schema, resource, path: [], lists: [] };
  const after = merge(resource, patch, undefined, walk) as MapNode | undefined;
  // A top-level `$patch: replace` has no effect: kustomize expects the merge to edit in place, and ignores its result.
  return takeMapDirective(patch).directive === 'replace'
    ? { after: resource, lists: [] }
    : { after, lists: walk.lists };
}

/** Returns the merged value, or undefined to remove the field or item. */
function merge(
  value: Node | undefined,
  patch: Node | undefined,
  field: FieldSchema | undefined,
  walk: Walk,
): Node | undefined {
  if (!patch) return value && visitUnnamed(value, field, walk);
  if (isNull(patch)) return undefined;
  const present = isNull(value) ? undefined : value;
  if (present && present.kind !== patch.kind) {
    fail({
      kind: 'merge-shape-mismatch',
      at: patch,
      resource: walk.resource,
      path: [...walk.path],
      value: present,
      patch,
    });
  }
  if (patch.kind === 'map') return mergeMap(present as MapNode | undefined, patch, field, walk);
  if (patch.kind === 'list') return mergeList(present as ListNode | undefined, patch, field, walk);
  if (present?.kind !== 'scalar' || present.text !== patch.text || present.tag !== patch.tag) return patch;
  // A value that the patch repeats is the patch's from now on, unless it only says which resource or item is meant.
  return present === patch || identifies(walk) ? present : scalar(present.text, present.tag, present.style, patch);
}

const IDENTITY = /^(?:apiVersion|kind|metadata,name|metadata,namespace)$/;

function identifies({ path, item }: Walk): boolean {
  if (path.length <= 2 && IDENTITY.test(path.join())) return true;
  if (path.length === item?.depth) return true;
  return path.length - 1 === item?.depth && item.mergeKeys.includes(path.at(-1) as string);
}

const visited = memoize((_: FieldSchema | Schema) => new WeakMap<Node, Node>());

/** Visits a part that the patch does not mention. Cached, so a large resource is walked once for all its patches. */
function visitUnnamed(value: Node, field: FieldSchema | undefined, walk: Walk): Node | undefined {
  // `key: null` is kept, but `key:` with no value is removed.
  if (value.kind === 'scalar') return value.tag === 'null' && value.text === '' ? undefined : value;
  if (value.kind === 'list' && !isMerged(field)) return value;
  const known = visited(field ?? walk.schema);
  let result = known.get(value);
  if (!result) {
    result =
      value.kind === 'map'
        ? mergeFields(value, undefined, field, walk)
        : mergeByKey(value, undefined, field as FieldSchema, walk);
    known.set(value, result);
  }
  return result;
}

function mergeMap(
  value: MapNode | undefined,
  patch: MapNode,
  field: FieldSchema | undefined,
  walk: Walk,
): MapNode | undefined {
  const { directive, rest } = takeMapDirective(patch, value === undefined);
  if (directive === 'delete') return undefined;
  const replaces = !value || value === patch || directive === 'replace';
  return mergeFields(replaces ? rest : value, rest, field ?? schemaOfObject(value, walk), walk);
}

/** Where no schema applies yet, a map with `apiVersion` and `kind` uses that kind's, even inside a custom resource. */
function schemaOfObject(map: MapNode | undefined, { schema }: Walk): FieldSchema | undefined {
  const kind = textUnlessNull(get(map, 'kind'));
  const apiVersion = kind && textUnlessNull(get(map, 'apiVersion'));
  return apiVersion ? schema.resource(apiVersion, kind) : undefined;
}

function mergeFields(map: MapNode, patch: MapNode | undefined, given: FieldSchema | undefined, walk: Walk): MapNode {
  const schema = given ?? schemaOfObject(map, walk) ?? schemaOfObject(patch, walk);
  const keys: Scalar[] = [];
  const values: Node[] = [];

  function keep(key: Scalar, value: Node | undefined): void {
    if (!value) return;
    keys.push(key);
    values.push(value);
  }

  function schemaOfField(key: Scalar, old: Node | undefined, change: Node | undefined): FieldSchema | undefined {
    if ((change ?? old)?.kind === 'scalar') return undefined;
    const commented = commentDefinition(key, old) ?? commentDefinition(getKey(patch, key.text), change);
    return commented ? walk.schema.interpret(commented) : schema?.field(key.text);
  }

  function mergeField(key: Scalar, old: Node | undefined): Node | undefined {
    if (key.text === '') fail({ kind: 'merge-empty-key', at: key, resource: walk.resource, path: [...walk.path], map });
    const change = get(patch, key.text);
    walk.path.push(key.text);
    const merged = merge(old, change, schemaOfField(key, old, change), walk);
    walk.path.pop();
    if (!merged) return undefined;
    // A value that the patch repeats keeps its old style, so it is not quoted even if it is ambiguous.
    if (!old || (merged === old && (change ?? old) === old)) return quotedIfAmbiguous(merged);
    return inStyleOf(change && old.kind !== 'scalar' && isEmpty(old) ? change : old, merged);
  }

  map.keys.forEach((key, index) => {
    const old = map.values[index];
    // If a key is repeated, only its first entry is merged.
    keep(key, indexOfKey(map, key.text) === index ? mergeField(key, old) : old);
  });
  patch?.keys.forEach((key, index) => {
    if (indexOfKey(map, key.text) < 0 && indexOfKey(patch, key.text) === index)
      keep(withoutComment(key), mergeField(key, undefined));
  });
  const same =
    keys.length === map.keys.length &&
    keys.every((key, index) => key === map.keys[index] && values[index] === map.values[index]);
  return same ? map : mapNode(keys, values, map, map.flow);
}

function isMerged(field: FieldSchema | undefined): field is FieldSchema {
  return field?.strategies.includes('merge') ?? false;
}

function mergeList(
  value: ListNode | undefined,
  patch: ListNode,
  field: FieldSchema | undefined,
  walk: Walk,
): ListNode | undefined {
  const before = value === patch ? undefined : value;
  const record = (after: ListNode | undefined, outcome: ListOutcome): ListNode | undefined => {
    walk.lists.push({ path: [...walk.path], before, patch, after, outcome });
    return after;
  };
  // A list with no merge strategy is replaced by the patch's list as written, including any directives.
  if (!isMerged(field)) {
    const why = field ? 'no-merge-key' : schemaOfObject(walk.resource, walk) ? 'unknown-field' : 'unknown-kind';
    return record(patch, { how: 'replaced', why });
  }
  // If the resource has no such list, kustomize does not look for a directive.
  const { directive, rest } = value ? takeListDirective(patch) : { directive: 'merge', rest: patch };
  if (directive === 'merge') {
    const merged = mergeByKey(before ?? rest, rest, field, walk);
    // The merged list is a new node. It has flow style only if it replaces a list that had.
    const styled = !value && merged.flow && merged.items.length > 0 ? listNode(merged.items, merged) : merged;
    return record(styled, { how: 'merged', keys: field.mergeKeys });
  }
  return record(directive === 'replace' ? mergeByKey(rest, rest, field, walk) : undefined, {
    how: 'replaced',
    why: 'directive',
  });
}

function mergeByKey(list: ListNode, patch: ListNode | undefined, field: FieldSchema, walk: Walk): ListNode {
  const items = mergeItems({
    list,
    patch,
    keys: field.mergeKeys,
    mergeItem(item, change, position) {
      walk.path.push(position);
      const recorded = walk.lists.length;
      const merged = merge(item, change, field.items(), {
        ...walk,
        item: { depth: walk.path.length, mergeKeys: field.mergeKeys },
      });
      walk.path.pop();
      if (item && isUndone(item, change)) walk.lists.length = recorded;
      return merged;
    },
    refuse: (item) =>
      fail({
        kind: 'merge-item-mismatch',
        at: item,
        resource: walk.resource,
        path: [...walk.path],
        item,
        keys: field.mergeKeys,
      }),
  });
  return withItems(list, items);
}
