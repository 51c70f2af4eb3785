// Rewrites deprecated fields as `kustomize edit fix` does, but as text, so that comments and layout stay.

import { changesOf, cutItem, type Edit, insertItem, remove, renameKey, wrapUnder } from '../../yaml/edit/index.ts';
import { itemsOf, type MapNode, type Source, textOf } from '../../yaml/node.ts';
import { readFirstDocument } from '../../yaml/read-json.ts';
import { fieldOf, labelsEdits } from './common-labels.ts';

type Placement = 'first' | 'last';

export interface Plan {
  /** Where `patchesStrategicMerge` entries go in `patches`. They ran first, and `kustomize edit fix` puts them last. */
  readonly merges: Placement;
  /** `patchesJson6902` runs after the namespace, prefix and labels, which no entry of `patches` can. */
  readonly keepsJson6902?: boolean;
}

function moveEdits(root: MapNode, from: string, to: string, placement: Placement): Edit[] {
  const [key, list] = fieldOf(root, from) ?? [];
  if (!key) return [];
  if (itemsOf(list).length === 0) return [remove(key)];
  const [successorKey, successor] = fieldOf(root, to) ?? [];
  if (successor?.kind !== 'list') return [renameKey(key, to), ...(successorKey ? [remove(successorKey)] : [])];
  const index = placement === 'first' ? 0 : successor.items.length;
  return [remove(key), ...itemsOf(list).map((item) => insertItem(successor, index, cutItem(item).value))];
}

/** The file's new text. Each pass reads what the one before it wrote. */
export function modernised({ file, text }: Source, { merges, keepsJson6902 }: Plan): string {
  const passes: ((root: MapNode) => Edit[])[] = [
    (root) => moveEdits(root, 'bases', 'resources', 'last'),
    (root) => moveEdits(root, 'imageTags', 'images', 'last'),
    (root) => (keepsJson6902 ? [] : moveEdits(root, 'patchesJson6902', 'patches', 'last')),
    (root) =>
      itemsOf(fieldOf(root, 'patchesStrategicMerge')?.[1]).map((item) =>
        wrapUnder(item, [/\n|^\s*\{/.test(textOf(item)) ? 'patch' : 'path']),
      ),
    (root) => moveEdits(root, 'patchesStrategicMerge', 'patches', merges),
    (root) => labelsEdits(root, { includeSelectors: true }),
  ];
  return passes.reduce((current, editsFor) => {
    const root = readFirstDocument({ file, text: current });
    return (root?.kind === 'map' && changesOf(editsFor(root))[file]) || current;
  }, text);
}
