// What sets server-side apply apart: how it merges each list and map, and whose fields it takes.
import { fieldsOf } from '../cluster/ownership/fields.ts';
import { isSameManager, readManagers } from '../cluster/ownership/managed-fields.ts';
import { type Address, addressOf, isAtOrBelow, lookUp } from '../derive/address.ts';
import type { ListMerge, ListOutcome } from '../patch/records.ts';
import { type FieldSchema, schemaAt } from '../schema/schema.ts';
import { sameValue } from '../yaml/equal.ts';
import { entriesOf, get, getIn, itemsOf, type Node, type Path } from '../yaml/node.ts';
import type { Accepted } from './on-cluster.ts';

/** How apply treats a list. One that is neither keyed nor a set is atomic. */
export function applyOutcomeOf(list: FieldSchema | undefined): ListOutcome {
  if (list?.listType === 'set') return { how: 'merged', keys: [] };
  if (list?.listType === 'map') return { how: 'merged', keys: list.listMapKeys ?? [] };
  return { how: 'replaced', why: list ? 'no-merge-key' : 'unknown-kind' };
}

/** The position of the item with the same keys. A key that is left out counts as its default. */
export function positionIn(list: Node | undefined, item: Node, schema: FieldSchema): number {
  const keyOf = (node: Node, key: string): Node | undefined => get(node, key) ?? schema.items()?.field(key)?.default;
  const keys = schema.listMapKeys ?? [];
  return itemsOf(list).findIndex((other) =>
    keys.length > 0 ? keys.every((key) => sameValue(keyOf(item, key), keyOf(other, key))) : sameValue(item, other),
  );
}

/** The lists of a manifest, recorded as a strategic merge records its own, and the atomic maps that it replaces. */
export function mergesOf(
  manifest: Node,
  before: Node,
  after: Node,
  root: FieldSchema | undefined,
): { lists: ListMerge[]; atomicMaps: Address[] } {
  const lists: ListMerge[] = [];
  const atomicMaps: Address[] = [];
  const visit = (patch: Node, path: Path): void => {
    const [schema, old] = [schemaAt(root, path), getIn(before, path)];
    if (patch.kind === 'map' && old && schema?.mapType === 'atomic') atomicMaps.push(addressOf(before, path));
    else for (const [{ text }, value] of entriesOf(patch)) visit(value, [...path, text]);
    if (patch.kind !== 'list') return;
    const outcome = applyOutcomeOf(schema);
    const now = lookUp(after, addressOf(before, path));
    const asList = (node: Node | undefined): ListMerge['after'] => (node?.kind === 'list' ? node : undefined);
    lists.push({ path, patch, outcome, before: asList(old), after: asList(now) });
    for (const item of outcome.how === 'merged' && schema ? patch.items : []) {
      const position = positionIn(old, item, schema as FieldSchema);
      if (position >= 0) visit(item, [...path, position]);
    }
  };
  visit(manifest, []);
  return { lists, atomicMaps };
}

/** The outermost fields that each manager owned before the apply, and that it has lost. */
export function takeoversOf({ written, schema }: Accepted): { manager: string; addresses: Address[] }[] {
  const { before, after } = written;
  if (!before) return [];
  const fields = fieldsOf(before.object, schema);
  const now = readManagers(after.object.metadata.managedFields);
  return readManagers(before.object.metadata.managedFields).flatMap(({ entry, fields: owned }) => {
    const kept = now.find((manager) => isSameManager(manager.entry, entry))?.fields;
    const paths = [...owned].flatMap((id) => (kept?.has(id) ? [] : [fields.get(id)?.path ?? []]));
    const lost = paths.filter((path) => path.length > 0).map((path) => addressOf(before.node, path));
    const addresses = lost.filter((inner) => !lost.some((outer) => outer !== inner && isAtOrBelow(inner, outer)));
    return addresses.length > 0 && entry.manager !== 'kubectl' ? { manager: entry.manager ?? '', addresses } : [];
  });
}
