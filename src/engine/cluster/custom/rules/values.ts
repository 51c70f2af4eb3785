// A value as a CEL rule sees it, which depends on its schema (apiserver: pkg/cel/common/values.go).
import { evaluate, Optional } from '@marcbachmann/cel-js';
import { isObject } from '../../api/object.ts';
import { type JsonSchema, own, valuesSchema } from '../json-schema.ts';

/** A list of type `set` or `map`, which equals any list with the same items. */
const unordered = new WeakSet<object>();

const STRING: JsonSchema = { type: 'string' };
const RESOURCE_FIELDS: JsonSchema['properties'] = {
  apiVersion: STRING,
  kind: STRING,
  metadata: { type: 'object', properties: { name: STRING, generateName: STRING } },
};

const ESCAPES: Readonly<Record<string, string>> = { __: 'underscores', '.': 'dot', '-': 'dash', '/': 'slash' };
const RESERVED =
  /^(true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)$/;

export function celValue(value: unknown, schema: JsonSchema, isRoot = false): unknown {
  if (typeof value === 'number') return schema.type !== 'number' && Number.isInteger(value) ? BigInt(value) : value;
  if (typeof value === 'string') return formatted(value, schema.format);
  if (Array.isArray(value)) {
    const items = value.map((item) => celValue(item, schema.items ?? {}));
    if ((schema['x-kubernetes-list-type'] ?? 'atomic') !== 'atomic') unordered.add(items);
    return items;
  }
  if (!isObject(value)) return value;
  const isResource = isRoot || schema['x-kubernetes-embedded-resource'];
  const fields = isResource ? { ...schema.properties, ...RESOURCE_FIELDS } : schema.properties;
  const map = new Map<string, unknown>();
  for (const [key, item] of Object.entries(value)) {
    const field = own(fields, key);
    if (!field) map.set(key, celValue(item, valuesSchema(schema) ?? {}));
    else if (item !== null) {
      const converted = celValue(item, field);
      map.set(
        key.replace(/__|[-./]/g, (text) => `__${ESCAPES[text]}__`),
        converted,
      );
      if (RESERVED.test(key)) map.set(`__${key}__`, converted);
    }
  }
  return map;
}

function formatted(text: string, format: string | undefined): unknown {
  if (format === 'date' || format === 'date-time') return new Date(text);
  if (format === 'duration') return evaluate('duration(text)', { text });
  return format === 'byte' ? Uint8Array.from(atob(text), (char) => char.charCodeAt(0)) : text;
}

export function celEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (a instanceof Map) {
    return b instanceof Map
      ? a.size === b.size && [...a].every(([key, item]) => celEqual(item, b.get(key)))
      : isLiteralMap(b) && celEqual(a, new Map(Object.entries(b)));
  }
  if (isLiteralMap(a)) return celEqual(new Map(Object.entries(a)), b);
  if (Array.isArray(a) || a instanceof Uint8Array) {
    const [items, others] = [a as unknown[], b as unknown[] | null];
    if (others?.constructor !== a.constructor || items.length !== others.length) return false;
    return items.every((item, at) => celEqual(item, others[at]) || (unordered.has(a) && contains(others, item)));
  }
  if (a instanceof Optional) {
    return b instanceof Optional && a.hasValue() === b.hasValue() && (!a.hasValue() || celEqual(a.value(), b.value()));
  }
  // Numbers of any type, timestamps, durations and quantities.
  const [x, y] = [a?.valueOf(), b?.valueOf()];
  return isNumeric(x) && isNumeric(y) && x <= y && x >= y;
}

export function contains(list: readonly unknown[], item: unknown): boolean {
  return list.some((other) => celEqual(item, other));
}

function isLiteralMap(value: unknown): value is object {
  return isObject(value) && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

function isNumeric(value: unknown): value is number | bigint {
  return typeof value === 'number' || typeof value === 'bigint';
}
