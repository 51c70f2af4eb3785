// The server works on plain JSON values. server/spans.ts gives them back their places in the files.
import type { ObjectMeta } from 'kubernetes-types/meta/v1.d.ts';
import type { Path } from '../../yaml/node.ts';

export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: { -readonly [Field in keyof ObjectMeta]: ObjectMeta[Field] };
  spec?: unknown;
  status?: unknown;
}

/** Where client-side apply keeps the configuration that it last applied. */
export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Users choose the keys of some maps, and one may be `constructor` or `__proto__`. */
export function own<Value>(map: Readonly<Record<string, Value>> | undefined, key: string): Value | undefined {
  return map && Object.hasOwn(map, key) ? map[key] : undefined;
}

/** Key order does not count, nor does a key whose value is undefined. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a))
    return Array.isArray(b) && a.length === b.length && a.every((item, at) => sameJson(item, b[at]));
  return isObject(a) && isObject(b) && Object.keys({ ...a, ...b }).every((key) => sameJson(own(a, key), own(b, key)));
}

export function valueAt(value: unknown, path: Path): unknown {
  return path.reduce(
    (parent, step) => (isObject(parent) && Object.hasOwn(parent, step) ? parent[step] : undefined),
    value,
  );
}

export function copyOf<Value>(value: Value): Value {
  return value === undefined ? value : JSON.parse(JSON.stringify(value));
}
