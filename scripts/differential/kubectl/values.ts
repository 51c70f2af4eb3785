// Random values that follow kubectl's Go types, or no type, and sometimes break them.
import {
  elementOf,
  type GoField,
  type GoType,
  kindOf,
  structOf,
  withoutPointer,
} from '../../../src/engine/schema/go-types.ts';
import type { Value } from '../plain-values.ts';
import type { Random } from '../random.ts';

/** Few, so that the resource and the patch often name the same thing. */
const NAMES = ['a', 'b', 'c', 'd', 'e', 'web'];
const KEYS = [...NAMES, 'example.com/role', 'a~b', '0', '-', '', 'A', 'a10', 'a9', 'constructor', '__proto__'];

const ODD_SCALARS: readonly Value[] = [
  ...[null, true, false, 0, -1, 1.5, 1e21, 1e-7, 1234567.5, 2n ** 53n + 1n, 2n ** 63n, 2n ** 64n, -(2n ** 63n)],
  ...['', ' ', '80', 'yes', 'null', '1e3', '0644', '2024-01-02', 'a: b', 'a&b<c>', '# no', 'two\nlines\n', 'naïve ✓'],
  'a long sentence that goes on well past the eightieth column, where the printer has to fold it over',
];

export function anyKey(random: Random): string {
  return random.pick(random.chance(0.8) ? NAMES : KEYS);
}

export function anyValue(random: Random, depth = 2): Value {
  if (depth <= 0 || random.chance(0.45)) return random.pick(random.chance(0.5) ? ODD_SCALARS : NAMES);
  if (random.chance(0.4)) return random.several(0, 3, () => anyValue(random, depth - 1));
  return Object.fromEntries(random.several(0, 4, () => [anyKey(random), anyValue(random, depth - 1)]));
}

/** Fields that lead to lists with merge keys. They are drawn more often, since that is where tools differ. */
const LIKELY =
  /^(spec|template|jobTemplate|containers|env|ports|volumes|finalizers|labels|selector|strategy|data|webhooks)$/;

/** Fields that kubectl validates on reading. They are drawn rarely, since random values would nearly always fail. */
const RARE = /^(creationTimestamp|deletionTimestamp|managedFields|apiVersion|kind|items)$/;

export function someFields(random: Random, type: GoType, likelihood: number): GoField[] {
  const fields = structOf(type)?.fields ?? [];
  return fields.filter(({ name, strategy }) => {
    if (RARE.test(name)) return random.chance(0.02 * likelihood);
    return random.chance(
      likelihood * (LIKELY.test(name) ? 1 : (strategy ? 0.2 : 0) + Math.min(0.6, 2 / fields.length)),
    );
  });
}

export function typedValue(random: Random, pointer: GoType, depth: number, mergeKey = ''): Value {
  const type = withoutPointer(pointer);
  const struct = structOf(type);
  if (random.chance(0.004) || struct?.name === 'RawExtension') return anyValue(random);
  if (struct?.name === 'Time')
    return random.pick([null, '2024-01-02T03:04:05Z', '2023-02-29T03:04:05+01:00', '2024-01-02']);
  if (struct?.fields.length === 0) return random.pick([80, '500m', '25%']);
  if (struct) {
    const fields = depth > 0 ? someFields(random, type, 0.8) : [];
    const key = struct.fields.filter(({ name }) => name === mergeKey && random.chance(0.995));
    return Object.fromEntries([...key, ...fields].map((field) => [field.name, fieldValue(random, field, depth - 1)]));
  }
  const element = (): Value => typedValue(random, elementOf(type), depth - 1, mergeKey);
  if (kindOf(type) === 'slice' && type !== '[]uint8') return random.several(random.chance(0.1) ? 0 : 1, 4, element);
  if (kindOf(type) === 'map') return Object.fromEntries(random.several(0, 3, () => [anyKey(random), element()]));
  if (type === 'bool') return random.chance(0.5);
  return type.startsWith('int') ? random.pick([0, 1, 53, 80, 443, 8080]) : random.pick(NAMES);
}

export function fieldValue(random: Random, { type, mergeKey }: GoField, depth: number): Value {
  return typedValue(random, type, depth, mergeKey);
}
