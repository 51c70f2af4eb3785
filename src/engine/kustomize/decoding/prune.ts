import { entriesOf, mapNode, type Node, type Path, type Scalar, withItems } from '../../yaml/node.ts';
import type { Fields, Shape } from './shape.ts';

/**
 * A node without the keys that its shape lacks, as an API server stores a custom resource. Case counts. `dropped` is
 * told the path to each such key, and the fields that could stand there.
 */
export function pruned(
  shape: Shape<unknown>,
  node: Node,
  dropped?: (key: Scalar, path: Path, known: Fields) => void,
  path: Path = [],
): Node {
  if (shape.form === 'optional') return pruned(shape.of, node, dropped, path);
  if (shape.form === 'list' && node.kind === 'list')
    return withItems(
      node,
      node.items.map((item, index) => pruned(shape.of, item, dropped, [...path, index])),
    );
  if (shape.form !== 'struct' || node.kind !== 'map') return node;
  const known = entriesOf(node).flatMap(([key, value]) => {
    const field = Object.hasOwn(shape.fields, key.text) ? shape.fields[key.text] : undefined;
    if (!field) dropped?.(key, [...path, key.text], shape.fields);
    return field ? { key, value: pruned(field, value, dropped, [...path, key.text]) } : [];
  });
  const isSame = known.length === node.keys.length && known.every(({ value }, index) => value === node.values[index]);
  return isSame
    ? node
    : mapNode(
        known.map(({ key }) => key),
        known.map(({ value }) => value),
        node,
        node.flow,
      );
}
