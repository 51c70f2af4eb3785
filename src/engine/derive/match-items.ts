// Pairs the items of two versions of a list, where no schema says by which key.
import { groupBy } from '../group.ts';
import { memoize } from '../memoize.ts';
import { entriesOf, get, type Node, textOf } from '../yaml/node.ts';

/** Fields that people tell list items apart by, best first. */
export const NAMING_FIELDS: readonly string[] =
  'name key mountPath containerPort port host path ip topologyKey type'.split(' ');

/** A mount's name is that of its volume, which several mounts may share. The last few are common in custom resources. */
export const LIKELY_KEYS = ['mountPath', ...NAMING_FIELDS, 'id', 'alert', 'record', 'secretKey', 'topic'];

/** The name in `--level=2`, `--level` or `LEVEL=2`. */
export const SETTING_NAME = /^(?:--?[\w.-]+(?==|$)|[\w.-]+(?==))/;

/** The field that names an item, if it has one. */
export function namingField(item: Node): string | undefined {
  return NAMING_FIELDS.find((field) => get(item, field)?.kind === 'scalar');
}

/** A claim template has its name in `metadata`, and a metric in the map that its `type` announces. */
export function innerName(item: Node): string {
  const [key, holder] = entriesOf(item).find(([, value]) => textOf(get(value, 'name'))) ?? [];
  return key ? `${key.text} ${textOf(get(holder, 'name'))}` : '';
}

/** The field that every item has, and that tells the items of each list apart. */
export function evidentKey(...lists: (readonly Node[])[]): string | undefined {
  if (lists.every((items) => items.length === 0)) return undefined;
  return LIKELY_KEYS.find((key) =>
    lists.every((items) => {
      const texts = new Set(items.map((item) => textOf(get(item, key))));
      return texts.size === items.length && !texts.has('');
    }),
  );
}

/** Equal for nodes that hold the same texts, in whatever order of keys. A `$patch` does not count. */
export const fingerprintOf: (node: Node) => string = memoize((node: Node): string => {
  if (node.kind === 'scalar') return JSON.stringify(node.text);
  if (node.kind === 'list') return `[${node.items.map(fingerprintOf)}]`;
  const entries = entriesOf(node).filter(([{ text }]) => text !== '$patch');
  return `{${entries.map(([key, value]) => `${fingerprintOf(key)}:${fingerprintOf(value)}`).sort()}}`;
});

function identityOf(item: Node, key: string | undefined): string {
  if (item.kind === 'scalar') return SETTING_NAME.exec(item.text)?.[0] ?? '';
  if (key && key !== 'type') return textOf(get(item, key));
  const field = namingField(item);
  const named = field ? `${field} ${textOf(get(item, field))}` : '';
  return field && field !== 'type' ? named : innerName(item) || named;
}

/** Picks the origin of the item at `to` among the `free` positions. `inPlace` is the free one that stood in its place. */
export type OriginChooser = (to: number, inPlace: number | undefined, free: ReadonlySet<number>) => number | undefined;

/**
 * For each item of `after`, the position in `before` of the item that it came from, or -1. An item comes from an
 * equal one, else from one of the same name, else from the one that `choose` picks.
 */
export function matchItems(
  before: readonly Node[],
  after: readonly Node[],
  choose: OriginChooser = (_, inPlace) => inPlace,
): number[] {
  const origins = after.map(() => -1);
  const free = new Set(before.keys());
  const pair = (from: number | undefined, to: number): void => {
    if (from !== undefined && free.delete(from)) origins[to] = from;
  };
  const isSame = (from: number, to: number): boolean =>
    before[from] === after[to] || fingerprintOf(before[from] as Node) === fingerprintOf(after[to] as Node);

  // The unchanged ends go first, so that among equal items each keeps its place.
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  for (; head < shorter && isSame(head, head); head++) pair(head, head);
  for (let back = 1; back <= shorter - head && isSame(before.length - back, after.length - back); back++) {
    pair(before.length - back, after.length - back);
  }

  const key = evidentKey(before, after);
  for (const identify of [fingerprintOf, (item: Node) => identityOf(item, key)]) {
    const waiting = groupBy([...free].reverse(), (from) => identify(before[from] as Node));
    waiting.delete('');
    after.forEach((item, to) => {
      const alike = (origins[to] === -1 && waiting.get(identify(item))) || [];
      // A name that several maps share does not say which of them is meant.
      if (alike.length === 1 || identify === fingerprintOf || item.kind === 'scalar') pair(alike.pop(), to);
    });
  }

  let next = 0;
  for (const to of after.keys()) {
    const inPlace = free.has(next) ? next : undefined;
    if (origins[to] === -1) pair(choose(to, inPlace, free), to);
    const from = origins[to] === -1 ? inPlace : origins[to];
    if (from !== undefined) next = from + 1;
  }
  return origins;
}
