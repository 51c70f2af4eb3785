// An address is a path that identifies list items by name, such as the container `app`. Unlike a position, the name
// stays the same from one version of a resource to the next.

import { memoize } from '../memoize.ts';
import { jsonText } from '../yaml/json-form.ts';
import { entriesOf, get, itemsOf, type ListNode, type Node, type Path } from '../yaml/node.ts';
import { namingField } from './match-items.ts';

/** A map's key, or the label of a list's item. */
export type AddressStep = string | { readonly item: string };

export type Address = readonly AddressStep[];

/** The path, inside a list item, of the scalar that distinguishes it from the other items. */
export function labelPath(item: Node): string[] {
  const field = namingField(item);
  if (field) return [field];
  const [first] = entriesOf(item).toSorted(([a], [b]) => (a.text < b.text ? -1 : 1));
  return first ? [first[0].text, ...labelPath(first[1])] : [];
}

export function labelOf(item: Node): string {
  const path = labelPath(item);
  const value = path.reduce<Node>((node, key) => get(node, key) as Node, item);
  const text = value.kind === 'scalar' ? value.text : jsonText(value);
  return path[0] === undefined || path[0] === 'name' ? text : `${path[0]}: ${text}`;
}

/** The items of a list by label, in order. A repeated label gets a number, so that each is unique. */
export const itemsByLabel = memoize((list: ListNode): ReadonlyMap<string, Node> => {
  const items = new Map<string, Node>();
  const uses = new Map<string, number>();
  for (const item of list.items) {
    const label = labelOf(item);
    const use = (uses.get(label) ?? 0) + 1;
    uses.set(label, use);
    let unique = use === 1 ? label : `${label} (${use})`;
    while (items.has(unique)) unique += "'";
    items.set(unique, item);
  }
  return items;
});

const itemLabels = memoize((list: ListNode): readonly string[] => [...itemsByLabel(list).keys()]);

export function addressedChildren(node: Node): [AddressStep, Node][] {
  if (node.kind === 'list') return [...itemsByLabel(node)].map(([item, child]) => [{ item }, child]);
  return entriesOf(node).map(([key, child]) => [key.text, child]);
}

export function lookUp(root: Node | undefined, address: Address): Node | undefined {
  return address.reduce((node, step) => {
    if (typeof step === 'string') return get(node, step);
    return node?.kind === 'list' ? itemsByLabel(node).get(step.item) : undefined;
  }, root);
}

export function addressOf(root: Node, path: Path): Address {
  let node: Node | undefined = root;
  return path.map((step) => {
    const parent = node;
    const isItem = parent?.kind === 'list';
    node = isItem ? itemsOf(parent)[Number(step)] : get(parent, String(step));
    return isItem ? { item: itemLabels(parent)[Number(step)] ?? String(step) } : String(step);
  });
}

/** Converts an address to a path. Every step except a final map key must exist in `root`. */
export function pathOf(root: Node, address: Address): Path {
  return address.map((step, depth) =>
    typeof step === 'string' ? step : itemLabels(lookUp(root, address.slice(0, depth)) as ListNode).indexOf(step.item),
  );
}

/** An address as a string. The string of a parent is a prefix of the strings of its children. */
export function addressKey(address: Address): string {
  return address.map((step) => JSON.stringify(step)).join('');
}

export function isAtOrBelow(address: Address, outer: Address): boolean {
  return addressKey(address).startsWith(addressKey(outer));
}
