// Rewrites `commonLabels` as `labels`.

import { appendItem, asWritten, type Edit, remove, renameKey, replaceValue } from '../../yaml/edit/index.ts';
import { entriesOf, type MapNode, type Node, type Scalar } from '../../yaml/node.ts';

/** Finds a field of a kustomization in upper or lower case, as kustomize does. */
export function fieldOf(root: Node | undefined, name: string): [Scalar, Node] | undefined {
  return entriesOf(root).findLast(([key]) => key.text.toLowerCase() === name.toLowerCase());
}

/** Turns `commonLabels` into the last entry of `labels`. */
export function labelsEdits(root: MapNode, options: object): Edit[] {
  const [key, pairs] = fieldOf(root, 'commonLabels') ?? [];
  if (!key || !pairs) return [];
  if (entriesOf(pairs).length === 0) return [remove(key)];
  const entry = { pairs: asWritten(pairs), ...options };
  const [, labels] = fieldOf(root, 'labels') ?? [];
  if (!labels) return [renameKey(key, 'labels'), replaceValue(pairs, [entry])];
  return [remove(key), labels.kind === 'list' ? appendItem(labels, entry) : replaceValue(labels, [entry])];
}
