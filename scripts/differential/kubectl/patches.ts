// Random patches for a given value. They mostly name what is there, so that most of them apply.
import { pointerTo } from '../../../src/engine/patch/pointer.ts';
import { elementOf, fieldOf, type GoField, type GoType } from '../../../src/engine/schema/go-types.ts';
import { type Fields, isFields, type Place, placesIn, type Value } from '../plain-values.ts';
import type { Random } from '../random.ts';
import { anyKey, anyValue, fieldValue, someFields, typedValue } from './values.ts';

const FRESH_DEPTH = 3;

/** A merge patch or, with `directives`, a strategic one. */
export function mergePatchFor(random: Random, original: Fields, type: GoType | undefined, directives: boolean): Fields {
  const entries: [string, Value][] = [];
  const often = (probability: number): boolean => random.chance(directives ? probability : probability / 10);

  for (const [key, value] of Object.entries(original)) {
    const field = fieldOf(type, key);
    const isScalar = typeof value !== 'object' || value === null;
    if (!random.chance(/^(apiVersion|kind)$/.test(key) ? 0.01 : isScalar ? 0.25 : 0.75)) continue;
    if (random.chance(0.06)) entries.push([key, null]);
    else if (random.chance(0.03)) entries.push([key, anyValue(random)]);
    else if (isFields(value)) entries.push([key, mergePatchFor(random, value, field?.type, directives)]);
    else if (Array.isArray(value) && field) entries.push(...listPatchFor(random, value, field, directives));
    else entries.push([key, field ? fieldValue(random, field, 1) : anyValue(random)]);
  }
  for (const field of type ? someFields(random, type, 0.25) : []) {
    if (field.name in original) continue;
    const value = fieldValue(random, field, FRESH_DEPTH);
    if (Array.isArray(value) && often(0.3)) entries.push(...listPatchFor(random, value, field, directives));
    else
      entries.push([
        field.name,
        isFields(value) && often(0.3) ? mergePatchFor(random, value, field.type, directives) : value,
      ]);
  }
  if (random.chance(0.1)) entries.push([anyKey(random), anyValue(random)]);
  if (often(0.04))
    entries.push(['$patch', random.pick(random.chance(0.9) ? ['replace', 'delete'] : ['merge', 1, null])]);
  if (often(0.05)) {
    const keys = [...random.subset(entries, 0.97).map(([key]) => key), ...random.subset(Object.keys(original))];
    entries.push(['$retainKeys', random.chance(0.95) ? keys : anyValue(random)]);
  }
  return Object.fromEntries(entries);
}

/** A patch for one list: the list's own entry, and directives such as `$setElementOrder` beside it. */
function listPatchFor(random: Random, original: Value[], field: GoField, directives: boolean): [string, Value][] {
  const { name, mergeKey } = field;
  const itemType = elementOf(field.type);
  const keyOf = (item: Value): Value => (isFields(item) && mergeKey ? { [mergeKey]: item[mergeKey] ?? 'a' } : item);
  const edits = random.subset(original).map((item): Value => {
    if (!isFields(item)) return item;
    const edit =
      directives && random.chance(0.25) ? { $patch: 'delete' } : mergePatchFor(random, item, itemType, directives);
    return { ...edit, ...(mergeKey ? (keyOf(item) as Fields) : {}) };
  });
  const items = random.shuffle([...edits, ...random.several(0, 2, () => typedValue(random, itemType, 2, mergeKey))]);
  if (!directives) return [[name, items]];
  if (random.chance(0.05) && (mergeKey || field.strategy !== 'merge')) items.push({ $patch: 'replace' });
  if (random.chance(0.01)) items.push(anyValue(random, 1));
  const areScalars = !original.some(isFields);
  if (random.chance(areScalars ? 0.2 : 0.005)) return [[`$deleteFromPrimitiveList/${name}`, items]];
  if (!random.chance(mergeKey || areScalars ? 0.3 : 0.005)) return [[name, items]];

  const order = items.filter((item) => !isFields(item) || !('$patch' in item)).map(keyOf);
  for (const item of random.subset(original)) order.splice(random.int(0, order.length), 0, keyOf(item));
  const written = random.chance(0.92) ? order : random.pick([[], random.shuffle(order), anyValue(random)]);
  const directive: [string, Value] = [`$setElementOrder/${name}`, written];
  return random.chance(0.85) ? [directive, [name, items]] : [directive];
}

export function jsonPatchFor(random: Random, original: Fields): Value[] {
  const all: Place[] = [{ path: [], value: original }, ...placesIn(original)];
  const inner = all.filter(({ path: [first] }) => first !== undefined && first !== 'kind' && first !== 'apiVersion');
  const containers = all.filter(({ value }) => typeof value === 'object' && value !== null);
  const spelled = (path: Place['path']): Value => {
    if (random.chance(0.94)) return pointerTo(path);
    const last = random.pick(['-', '-1', '-2', '-9', '+0', '00', '9', 'x', '', '~', '~2']);
    const parent = pointerTo(path.slice(0, -1));
    return random.pick([
      `${parent}/${last}`,
      `${parent}/${last}/a`,
      `${pointerTo(path)}/${last}`,
      pointerTo(path).slice(1),
      `#${pointerTo(path)}`,
      '',
      null,
      1,
    ]);
  };
  const newPath = (): Place['path'] => {
    const { path, value } = random.pick(containers);
    return [...path, Array.isArray(value) ? random.pick(['-', '-', -1, random.int(0, value.length)]) : anyKey(random)];
  };

  return random.several(1, 4, (): Value => {
    const { path, value } = random.pick(inner.length > 0 && random.chance(0.97) ? inner : all);
    const operation = random.pick<() => Fields>([
      () => ({ op: 'add', path: spelled(newPath()), value: anyValue(random) }),
      () => ({ op: 'add', path: spelled(path), value: anyValue(random), createParent: true }),
      () => ({ op: 'replace', path: spelled(random.chance(0.8) ? path : newPath()), value: anyValue(random) }),
      () => ({ op: 'remove', path: spelled(path) }),
      () => ({ op: random.pick(['move', 'copy']), from: spelled(path), path: spelled(newPath()) }),
      () => ({ op: 'test', path: spelled(path), value: random.chance(0.9) ? value : anyValue(random) }),
    ])();
    return random.chance(0.005)
      ? anyValue(random)
      : Object.fromEntries(random.subset(Object.entries(operation), 0.985));
  });
}
