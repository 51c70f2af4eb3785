// Validation walks a value, its schema and the value it had before, side by side.
import type { Path } from '../../yaml/node.ts';
import type { FieldError, FieldErrorType } from '../api/field-error.ts';
import { isObject, sameJson } from '../api/object.ts';
import { identityOf, type JsonSchema, own, schemaOfKey } from './json-schema.ts';

export interface Place {
  readonly value: unknown;
  /** Undefined where the stored object has no counterpart. Of the items of lists, only those of a `map` list have one. */
  readonly old?: unknown;
  readonly schema: JsonSchema;
  readonly path: Path;
  /** As most messages name it, with the keys of a map in brackets. Empty for the root. */
  readonly name: string;
}

/** The values in a map or list that the schema describes. */
export function childrenOf(place: Place): Place[] {
  const { value, old, schema, path, name } = place;
  if (isObject(value))
    return Object.keys(value).flatMap((key) => (schemaOfKey(schema, key) ? childOf(place, key) : []));
  const { items } = schema;
  if (!Array.isArray(value) || !items) return [];
  const keyOf = (item: unknown): string => JSON.stringify(identityOf(schema, item));
  const isKeyed = schema['x-kubernetes-list-type'] === 'map' && Array.isArray(old);
  const before = isKeyed ? new Map(old.toReversed().map((item) => [keyOf(item), item])) : undefined;
  return value.map((item, index) => ({
    value: item,
    old: before?.get(keyOf(item)),
    schema: items,
    path: [...path, index],
    name: `${name}[${index}]`,
  }));
}

/** One key of a map, which need not be there. */
export function childOf({ value, old, schema, path, name }: Place, key: string): Place {
  const isEntry = !own(schema.properties, key) && schema.additionalProperties;
  return {
    value: isObject(value) ? own(value, key) : undefined,
    old: isObject(old) ? own(old, key) : undefined,
    schema: schemaOfKey(schema, key) ?? {},
    path: [...path, key],
    name: isEntry ? `${name}[${key}]` : name ? `${name}.${key}` : key,
  };
}

/** The place and all below it, parents first. */
export function* placesIn(place: Place): Generator<Place> {
  yield place;
  for (const child of childrenOf(place)) yield* placesIn(child);
}

/**
 * An update may keep a value that a newer schema refuses, which upstream calls ratcheting. A map with a key that the
 * schema does not describe always counts as changed (apiserver: pkg/cel/common/equality.go).
 */
export function isUnchanged(place: Place): boolean {
  const { value, old, schema } = place;
  const isWalked = isObject(value) ? isObject(old) : schema['x-kubernetes-list-type'] === 'map' && Array.isArray(old);
  if (!isWalked || !value) return sameJson(value, old);
  const children = childrenOf(place);
  const hasAll = (other: unknown): boolean => Object.keys(other as object).length === children.length;
  return hasAll(value) && hasAll(old) && children.every(isUnchanged);
}

export function errorAt(
  { name, path }: Pick<Place, 'name' | 'path'>,
  type: FieldErrorType,
  value?: string,
  detail?: string,
): FieldError {
  return { type, field: name || '<nil>', path, value, detail };
}
