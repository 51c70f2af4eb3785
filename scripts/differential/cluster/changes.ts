// Random changes to an object, guided by its Go type, so that any field can be reached.
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { copyOf, isObject, type JsonObject, type KubeObject } from '../../../src/engine/cluster/api/object.ts';
import { groupBy } from '../../../src/engine/group.ts';
import {
  elementOf,
  fieldOf,
  type GoType,
  goTypeOf,
  kindOf,
  structOf,
  withoutPointer,
} from '../../../src/engine/schema/go-types.ts';
import type { Path } from '../../../src/engine/yaml/node.ts';
import type { Random } from '../random.ts';

const examples: { objects: KubeObject[]; values: Record<string, unknown[]> } = parse(
  readFileSync(new URL('objects.yaml', import.meta.url), 'utf8'),
  { merge: true, maxAliasCount: -1 },
);

export const OBJECTS = copyOf(examples.objects);

/** `value` is undefined for `remove`. */
export interface Change {
  readonly op: 'add' | 'replace' | 'remove';
  readonly path: Path;
  readonly value?: unknown;
}

interface Place {
  readonly path: Path;
  readonly type: GoType;
  readonly value: unknown;
  /** As in `Container.ports`, or `Container.ports[]` for its items. */
  readonly field: string;
}

const SCALARS: Readonly<Record<string, readonly unknown[]>> = {
  string: [
    ...['', 'web', 'other', 'other', 'Not_Valid', 'a.b', 'a b', '-a', 'a/b', '/abs', '../up', '8080', 'x'.repeat(64)],
    ...['example.com/a', '192.0.2.1', 'constructor', '$(NAME)'],
  ],
  bool: [true, false],
  int: [0, 1, 1, 2, 5, 80, 101, 4000, 70_000, -1],
  IntOrString: [0, 1, 8080, 70_000, -1, 'http', '25%', '0%', '150%', '80', ''],
  Quantity: [0, 1, 0.25, '1500m', '1.5Gi', '64Mi', '1e3', '100m', '2000Mi', '-1', '1GB'],
  Time: ['2024-05-01T10:00:00+02:00', 'today'],
};
const KEYS = ['app', 'extra', 'example.com/key', 'not valid', 'cpu', 'memory', 'storage', 'constructor', '__proto__'];
const WRONG_TYPES = [1, 1.5, true, 'text', [], {}, ['a'], { a: 'b' }];

/** The scripts name their object, and leave to the server what it alone writes. */
const UNCHANGED = /^ObjectMeta\.(name|namespace|generateName|managedFields|resourceVersion)$|\.status$/;

export function typeOf({ apiVersion, kind }: KubeObject): GoType {
  return goTypeOf(apiVersion, kind) as GoType;
}

function placesIn(place: Place): Place[] {
  const { path, type, value, field } = place;
  const struct = structOf(type);
  const inside = Object.entries(typeof value === 'object' ? (value ?? {}) : {}).flatMap(([key, child]) => {
    const childType = struct ? fieldOf(type, key)?.type : elementOf(type);
    const name = struct ? `${struct.name}.${key}` : `${field}[]`;
    if (!childType || UNCHANGED.test(name)) return [];
    return placesIn({
      path: [...path, Array.isArray(value) ? Number(key) : key],
      type: childType,
      value: child,
      field: name,
    });
  });
  return [place, ...inside];
}

function placesOf(object: KubeObject): Place[] {
  return placesIn({ path: [], type: typeOf(object), value: object, field: '' });
}

const KNOWN_VALUES = groupBy(OBJECTS.flatMap(placesOf), ({ field }) => field);

function valueFor(random: Random, type: GoType, field: string, depth = 0): unknown {
  const struct = structOf(type);
  const kind = kindOf(withoutPointer(type));
  const named = examples.values[field.split('.')[1] ?? ''] ?? [];
  const known = [...new Set(KNOWN_VALUES.get(field)?.map(({ value }) => JSON.stringify(value)))];
  if (named.length > 0 && random.chance(0.5)) return copyOf(random.pick(named));
  if (known.length > 0 && random.chance(struct || kind === 'slice' ? 0.8 : 0.35)) return JSON.parse(random.pick(known));
  const scalars = SCALARS[struct?.name ?? kind.replace(/\d+/, '')];
  if (scalars) return random.pick(scalars);
  if (withoutPointer(type) === '[]uint8') return random.pick(['YQ==', 'e30=', '', 'plain text']);
  const item = (): unknown => valueFor(random, elementOf(type), `${field}[]`, depth + 1);
  if (kind === 'slice') return random.several(0, 2, item);
  if (!struct) return Object.fromEntries(random.several(0, 2, () => [random.pick(KEYS), item()]));
  const fields = struct.fields.filter(
    ({ name, omitEmpty }) =>
      !UNCHANGED.test(`${struct.name}.${name}`) &&
      random.chance(omitEmpty ? 1.5 / struct.fields.length / (depth + 1) : 0.9),
  );
  return Object.fromEntries(
    fields.map(({ name, type }) => [name, valueFor(random, type, `${struct.name}.${name}`, depth + 1)]),
  );
}

export function randomChange(random: Random, object: KubeObject): Change {
  const places = placesOf(object).filter(({ path }) => !['apiVersion', 'kind'].includes(path[0] as string));
  // The fields near the top are few, and matter most.
  const { path, type, value, field } = random.pick(
    random.chance(0.3) ? places.filter(({ path }) => path.length <= 2) : places,
  );
  const isRemovable = path.length > 0 && path.join() !== 'metadata';
  if (isRemovable && random.chance(0.2)) return { op: 'remove', path };
  if (isRemovable && random.chance(0.05))
    return { op: 'replace', path, value: random.pick([null, null, ...WRONG_TYPES]) };
  if (Array.isArray(value) && random.chance(0.8)) {
    const item =
      value.length > 0 && random.chance(0.2) ? random.pick(value) : valueFor(random, elementOf(type), `${field}[]`);
    return { op: 'add', path: [...path, random.int(0, value.length)], value: copyOf(item) };
  }
  if (!isObject(value) || (isRemovable && random.chance(0.1)))
    return { op: 'replace', path, value: valueFor(random, type, field) };
  const struct = structOf(type);
  if (!struct)
    return { op: 'add', path: [...path, random.pick(KEYS)], value: valueFor(random, elementOf(type), `${field}[]`) };
  const fields = struct.fields.filter(
    ({ name }) => !UNCHANGED.test(`${struct.name}.${name}`) && (path.length > 0 || name !== 'metadata'),
  );
  if (fields.length === 0 || random.chance(0.02)) return { op: 'add', path: [...path, 'unknown'], value: 1 };
  const added = random.pick(fields);
  if (path.length === 0 && ['apiVersion', 'kind'].includes(added.name)) return randomChange(random, object);
  return {
    op: 'add',
    path: [...path, added.name],
    value: valueFor(random, added.type, `${struct.name}.${added.name}`),
  };
}

export function changed<Value>(target: Value, { op, path, value }: Change): Value {
  const [step, ...rest] = path;
  if (step === undefined) return value as Value;
  const inner = (): unknown => changed((target as JsonObject)[step], { op, path: rest, value });
  if (!Array.isArray(target)) return copyOf({ ...target, [step]: inner() });
  if (rest.length > 0 || op === 'replace') return target.with(step as number, inner()) as Value;
  return (op === 'add' ? target.toSpliced(step as number, 0, value) : target.toSpliced(step as number, 1)) as Value;
}

/** The change as a merge patch, or with a Go type as a strategic merge patch. */
export function mergePatchOf(target: unknown, change: Change, type?: GoType, mergeKey?: string): unknown {
  const [step, ...rest] = change.path;
  if (step === undefined) return change.value ?? null;
  const inner = { ...change, path: rest };
  const child = (target as JsonObject)[step];
  if (!Array.isArray(target)) {
    const field = fieldOf(type, step as string);
    return { [step]: mergePatchOf(child, inner, field?.type, field?.mergeKey) };
  }
  if (!type || !mergeKey) return changed(target, change);
  const key = { [mergeKey]: (child as JsonObject | undefined)?.[mergeKey] };
  if (rest.length > 0) return [{ ...key, ...(mergePatchOf(child, inner, elementOf(type)) as object) }];
  return [change.op === 'remove' ? { ...key, $patch: 'delete' } : change.value];
}
