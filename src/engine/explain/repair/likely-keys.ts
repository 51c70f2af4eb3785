// Which item of a resource's list is meant by a patch item that has no merge key.
import { splitImage } from '../../kustomize/transformers/image-name.ts';
import { entriesOf, get, itemsOf, type Node, textOf } from '../../yaml/node.ts';

const MOST_OFFERED = 3;

/** The keys of the old items that the patch's list does not name yet, those most like `item` first. */
export function likelyKeys(item: Node, key: string, patch: Node | undefined, before: Node | undefined): Node[] {
  const named = new Set(itemsOf(patch).map((other) => textOf(get(other, key))));
  return itemsOf(before)
    .filter((old) => textOf(get(old, key)) && !named.has(textOf(get(old, key))))
    .map((old) => ({ old, score: likeness(item, old) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_OFFERED)
    .map(({ old }) => get(old, key) as Node);
}

function likeness(item: Node, old: Node): number {
  const points = entriesOf(item).map(([{ text }, value]) => {
    const other = get(old, text);
    if (!other) return 0;
    const [a, b] = [textOf(value), textOf(other)];
    return a && (text === 'image' ? splitImage(a).name === splitImage(b).name : a === b) ? 10 : 1;
  });
  return points.reduce((sum: number, point) => sum + point, 0);
}
