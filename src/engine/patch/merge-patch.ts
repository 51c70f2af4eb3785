// JSON merge patch (RFC 7386), as evanphx/json-patch v4 applies it for kubectl (json-patch: merge.go).
import { entriesOf, isNull, type MapNode, type Node, type Path, withItems } from '../yaml/node.ts';
import { MapBuilder, mapValues } from './map-builder.ts';
import type { ListMerge } from './records.ts';

/** Takes and returns JSON form. */
export function applyMergePatch(document: MapNode, patch: Node): { after: Node; lists: ListMerge[] } {
  const lists: ListMerge[] = [];

  function merge(before: Node | undefined, patch: Node, path: Path): Node {
    if (patch.kind === 'map') {
      const target = before?.kind === 'map' ? before : undefined;
      const builder = new MapBuilder(target ?? patch);
      for (const [key, value] of entriesOf(patch)) {
        builder.set(
          key,
          isNull(value) ? undefined : merge(target && builder.get(key.text), value, [...path, key.text]),
        );
      }
      return builder.finish();
    }
    if (patch.kind === 'scalar') return patch;
    // Unlike the RFC, the library also drops null fields inside a list, unless the list replaces a map.
    const after = before?.kind === 'map' ? patch : withoutNullFields(patch);
    const outcome = { how: 'replaced', why: 'merge-patch' } as const;
    lists.push({ path, before: before?.kind === 'list' ? before : undefined, patch, after, outcome });
    return after;
  }

  return { after: merge(document, patch, []), lists };
}

/** Removes null fields at any depth. Null items of a list are kept. */
export function withoutNullFields<T extends Node>(node: T): T {
  if (node.kind === 'scalar') return node;
  if (node.kind === 'list') return withItems(node, node.items.map(withoutNullFields)) as T;
  return mapValues(node, (value) => (isNull(value) ? undefined : withoutNullFields(value))) as T;
}
