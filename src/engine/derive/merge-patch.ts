import { sameValue } from '../yaml/equal.ts';
import {
  entriesOf,
  get,
  isNull,
  itemsOf,
  type MapNode,
  mapNode,
  NOWHERE,
  type Node,
  type Path,
  scalar,
  stringNode,
} from '../yaml/node.ts';

/** A merge patch or a strategic merge patch. */
export interface Derived {
  /** The closest that this type of patch can get to the wanted change. */
  readonly patch: MapNode;
  /** Reasons why the patch may not give exactly the wanted document. Only applying it tells for sure. */
  readonly obstacles: readonly Obstacle[];
}

export interface Obstacle {
  /** A path in the wanted document. */
  readonly path: Path;
  /** A clause that follows "because", with code between backticks. */
  readonly why: string;
}

export type Field = readonly [key: string, value: Node];

export function mapOf(fields: readonly Field[]): MapNode {
  return mapNode(
    fields.map(([key]) => stringNode(key, NOWHERE)),
    fields.map(([, value]) => value),
    NOWHERE,
  );
}

const NULL = scalar('null', 'null', 'plain', NOWHERE);

/** The fields of a merge patch for one map: null for each removed key, and `fieldsFor` for each changed one. */
export function changedFields(
  before: MapNode,
  after: MapNode,
  fieldsFor: (key: string, old: Node | undefined, value: Node) => Field[],
): Field[] {
  const changed = entriesOf(after).flatMap(([{ text }, value]) => {
    const old = get(before, text);
    return old === value ? [] : fieldsFor(text, old, value);
  });
  const removed = before.keys.filter(({ text }) => !get(after, text)).map(({ text }): Field => [text, NULL]);
  return [...changed, ...removed];
}

/** Reports each null field in a value. In a merge patch null deletes the key, so it cannot be set as a value. */
export function nullsIn(value: Node, path: Path): Obstacle[] {
  if (value.kind === 'list')
    return itemsOf(value).flatMap((item, i) => (isNull(item) ? [] : nullsIn(item, [...path, i])));
  if (isNull(value)) return [{ path, why: '`null` deletes a key, so it cannot be written as a value' }];
  return entriesOf(value).flatMap(([{ text }, inner]) => nullsIn(inner, [...path, text]));
}

/** The merge patch (RFC 7386) that turns `before` into `after`, which are both in JSON form. */
export function deriveMergePatch(before: MapNode, after: MapNode): Derived {
  const obstacles: Obstacle[] = [];
  const fieldsAt = (older: MapNode, newer: MapNode, path: Path): Field[] =>
    changedFields(older, newer, (key, old, value) => {
      if (old?.kind === 'map' && value.kind === 'map') {
        const fields = fieldsAt(old, value, [...path, key]);
        return fields.length > 0 ? [[key, mapOf(fields)]] : [];
      }
      if (old && sameValue(old, value)) return [];
      obstacles.push(...nullsIn(value, [...path, key]).slice(0, 1));
      return [[key, value]];
    });
  return { patch: mapOf(fieldsAt(before, after, [])), obstacles };
}
