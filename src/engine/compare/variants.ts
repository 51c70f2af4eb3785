// Variants of a resource: each list or map that a patch touches is removed, reordered or given an extra entry.

import { type Address, addressKey, isAtOrBelow, labelPath, lookUp, pathOf } from '../derive/address.ts';
import { placeName } from '../derive/address-words.ts';
import { differencesBetween } from '../derive/differences.ts';
import { NAMING_FIELDS } from '../derive/match-items.ts';
import { mapOf } from '../derive/merge-patch.ts';
import {
  getIn,
  itemsOf,
  listNode,
  type MapNode,
  NOWHERE,
  type Node,
  type Path,
  scalar,
  setIn,
  stringNode,
  textOf,
  withoutField,
} from '../yaml/node.ts';
import { mechanismsOf } from './mechanisms.ts';
import { isDefault } from './on-cluster.ts';
import type { Effect } from './run-patches.ts';

export interface Variant {
  readonly title: string;
  readonly resource: Node;
  /** The list or map in which it differs from the resource as written. */
  readonly address: Address;
}

/** A list or map that is the value of a key, as it is in the resource or else as a patch creates it. */
interface Touched {
  readonly address: Address;
  readonly node: Node;
}

/** Up to `most` variants, the most deeply nested first. */
export function variantsOf(base: MapNode, effects: readonly Effect[], most: number): Variant[] {
  // On a cluster a patch can work inside a default, which the resource as written lacks.
  const all = effects.flatMap(touchedBy).filter(({ address }) => lookUp(base, address.slice(0, -1)));
  const touched = [...new Map(all.map((place) => [addressKey(place.address), place])).values()].slice(0, most);
  const isInnermost = (outer: Touched): boolean =>
    !touched.some((place) => place !== outer && isAtOrBelow(place.address, outer.address));
  return touched
    .toSorted((a, b) => b.address.length - a.address.length)
    .flatMap((place) => variantsAt(base, place, isInnermost(place)))
    .slice(0, most);
}

function touchedBy(effect: Effect): Touched[] {
  const { before } = effect;
  const differences = differencesBetween(before, effect.after);
  const lists = [...differences, ...mechanismsOf(effect)].flatMap(({ address }) =>
    address.flatMap((_, depth): Touched[] => {
      const node = lookUp(before, address.slice(0, depth + 1));
      // A list that a patch drops whole is not one that it works on.
      const stays = lookUp(effect.after, address.slice(0, depth + 1));
      return node?.kind === 'list' && stays ? [{ address: address.slice(0, depth + 1), node }] : [];
    }),
  );
  const grown = differences.flatMap((difference): Touched[] => {
    if (difference.kind !== 'added' || typeof difference.address.at(-1) !== 'string') return [];
    if (effect.accepted && isDefault(difference.after, difference.address)) return [];
    if (difference.after.kind !== 'scalar') return [{ address: difference.address, node: difference.after }];
    const address = difference.address.slice(0, -1);
    const node = lookUp(before, address);
    const isOptional = address.length > 1 && node?.kind === 'map' && node.values.every(({ kind }) => kind === 'scalar');
    return isOptional ? [{ address, node }] : [];
  });
  return [...lists, ...grown].filter(({ address }) => typeof address.at(-1) === 'string');
}

function variantsAt(base: MapNode, { address, node: stored }: Touched, innermost: boolean): Variant[] {
  const node = lookUp(base, address) ?? stored;
  const name = placeName(address);
  const path = pathOf(base, address);
  const holding = (title: string, value: Node): Variant => ({ title, address, resource: setIn(base, path, value) });
  const extraValue = stringNode('value', NOWHERE);
  const items = itemsOf(node);

  if (!lookUp(base, address)) {
    const value = node.kind === 'list' ? listNode([extraItem(items)], NOWHERE) : mapOf([['extra', extraValue]]);
    return [holding(`${name} exists already`, value)];
  }
  const variants: Variant[] = [];
  if (innermost) {
    const parent = withoutField(getIn(base, path.slice(0, -1)) as MapNode, String(path.at(-1)));
    variants.push({ title: `${name} is missing`, address, resource: setIn(base, path.slice(0, -1), parent) });
  }
  if (node.kind === 'map')
    return [...variants, holding(`${name} has an extra key`, setIn(node, ['extra'], extraValue))];
  if (items.length > 1) variants.push(holding(`${name} is reordered`, listNode(items.toReversed(), NOWHERE)));
  return [...variants, holding(`${name} has an extra item first`, listNode([extraItem(items), ...items], NOWHERE))];
}

/** Fields that a list may be merged by. `type` is left out: its values are not free to choose. */
const IDENTIFYING = [...NAMING_FIELDS.filter((field) => field !== 'type'), 'devicePath', 'uid'];

/** A copy of the first item, with every field that could identify it changed to a value that no item has. */
function extraItem(items: readonly Node[]): Node {
  const [model] = items;
  if (!model) return stringNode('extra', NOWHERE);
  return [firstScalarAt(model, labelPath(model)), ...IDENTIFYING.map((field) => [field])].reduce<Node>((item, path) => {
    const old = getIn(model, path);
    if (old?.kind !== 'scalar') return item;
    const taken = new Set(items.map((other) => textOf(getIn(other, path))));
    const isNumber = old.tag === 'int';
    const prefix = /^[-/]*/.exec(old.text)?.[0];
    const candidate = (count: number): string => (isNumber ? String(9000 + count) : `${prefix}extra${count || ''}`);
    let count = 0;
    while (taken.has(candidate(count))) count++;
    return setIn(item, path, scalar(candidate(count), isNumber ? 'int' : 'str', 'plain', NOWHERE));
  }, model);
}

/** An item's label can be a list, as a rule's `apiGroups` is. */
function firstScalarAt(item: Node, path: Path): Path {
  const [first] = itemsOf(getIn(item, path));
  return first ? firstScalarAt(item, [...path, 0, ...labelPath(first)]) : path;
}
