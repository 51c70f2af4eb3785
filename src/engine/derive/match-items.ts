// Pairs the items of two versions of a list, without a merge key from a schema.
import { groupBy } from '../group.ts';
import { memoize } from '../memoize.ts';
import { entriesOf, get, type Node, textOf } from '../yaml/node.ts';

/** Fields that commonly identify a list item, best first. */
export const NAMING_FIELDS: readonly string[] =
  'name key mountPath containerPort port host path ip topologyKey type'.split(' ');

/** `mountPath` comes first, since several mounts may share a volume's `name`. The last few suit custom resources. */
export const LIKELY_KEYS = ['mountPath', ...NAMING_FIELDS, 'id', 'alert', 'record', 'secretKey', 'topic'];

/** Matches the name in `--level=2`, `--level` or `LEVEL=2`. */
export const SETTING_NAME = /^(?:--?[\w.-]+(?==|$)|[\w.-]+(?==))/;

/** The field that names an item, if it has one. */
export function namingField(item: Node): string | undefined {
  return NAMING_FIELDS.find((field) => get(item, field)?.kind === 'scalar');
}

/** Finds a name one level down, such as a claim template's `metadata.name` or an HPA metric's `resource.name`. */
export function innerName(item: Node): string {
  const [key, holder] = entriesOf(item).find(([, value]) => textOf(get(value, 'name'))) ?? [];
  return key ? `${key.text} ${textOf(get(holder, 'name'))}` : '';
}

/** The first likely key that every item has, and whose values are unique within each list. */
export function evidentKey(...lists: (readonly Node[])[]): string | undefined {
  if (lists.every((items) => items.length === 0)) return undefined;
  return LIKELY_KEYS.find((key) =>
    lists.every((items) => {
      const texts = new Set(items.map((item) => textOf(get(item, key))));
      return texts.size === items.length && !texts.has('');
    }),
  );
}

/** A string that is equal for nodes with the same content. Key order and `$patch` directives are ignored. */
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

/**
 * Chooses which old item became the new item at index `to`. `free` holds the old indexes that are not paired yet, and
 * `inPlace` is the one that had the same place in the list.
 */
export type OriginChooser = (to: number, inPlace: number | undefined, free: ReadonlySet<number>) => number | undefined;

/**
 * For each item of `after`, returns its index in `before`, or -1 if it is new. Equal items are paired first, then items
 * with the same name, and `choose` decides the rest.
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

  // Pair the unchanged start and end first, so that duplicate items keep their places.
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
      // If several maps share a name, the name cannot decide between them.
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
