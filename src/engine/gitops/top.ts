// The kustomization that a deployer builds: the folder's own, with fields of the deployer's object put in.
// Every part keeps its span, so origins, rules and fixes lead to the file where that part is written.
import { type DecodeError, decode, fieldNamed } from '../kustomize/decoding/decode.ts';
import type { Shape } from '../kustomize/decoding/shape.ts';
import { KUSTOMIZATION_FILES } from '../kustomize/files/file-names.ts';
import type { Loader } from '../kustomize/files/loader.ts';
import {
  entriesOf,
  get,
  isNull,
  itemsOf,
  listNode,
  type MapNode,
  mapNode,
  NOWHERE,
  type Node,
  type Path,
  type Scalar,
  type Source,
  stringNode,
  withField,
  withItems,
} from '../yaml/node.ts';

/** The first kustomization file that a folder has. */
export function kustomizationIn(loader: Loader, dir = '.'): Source | undefined {
  for (const name of KUSTOMIZATION_FILES) {
    const entry = loader.probe(`${dir}/${name}`);
    if (typeof entry === 'object') return entry.source;
  }
  return undefined;
}

/** Adds items to a list field. A list that is written in two places has no span, so edits go by its items. */
export function withAppended(top: MapNode, field: string | Scalar, added: Node | undefined): MapNode {
  if (!added || itemsOf(added).length === 0) return top;
  const own = itemsOf(get(top, typeof field === 'string' ? field : field.text));
  return withField(top, field, own.length > 0 ? listNode([...own, ...itemsOf(added)], NOWHERE) : added);
}

export type UnknownField = DecodeError & { problem: 'unknown-field' };

/**
 * A node as it is after sigs.k8s.io/yaml has read it into a Go type and written it again: without unknown keys and
 * nulls, and with strings for numbers and booleans where the type has a string. It fails on any other wrong type.
 */
export function throughGoType(shape: Shape<unknown>, node: Node, dropped: UnknownField[] = []): Node {
  decode(shape, node, 'lenient');
  return conformed(shape, node, [], dropped);
}

function conformed(shape: Shape<unknown>, node: Node, path: Path, dropped: UnknownField[]): Node {
  if (shape.form === 'optional') return conformed(shape.of, node, path, dropped);
  if (node.kind === 'scalar') {
    const isText = shape.form === 'string' || shape.form === 'scalar';
    return isText ? textIn(node) : node;
  }
  if (node.kind === 'list' && shape.form === 'list') {
    return withItems(
      node,
      node.items.map((item, index) => conformed(shape.of, item, [...path, index], dropped)),
    );
  }
  if (node.kind === 'map' && shape.form === 'stringMap') {
    return mapNode(node.keys, (node.values as Scalar[]).map(textIn), node, node.flow);
  }
  if (node.kind !== 'map' || shape.form !== 'struct') return node;
  let map = mapNode([], [], node, node.flow);
  for (const [key, value] of entriesOf(node)) {
    const name = fieldNamed(shape.fields, key.text, 'lenient');
    const inner = [...path, key.text];
    if (name === undefined)
      dropped.push({ problem: 'unknown-field', at: key, path: inner, value, known: shape.fields });
    else if (!isNull(value)) {
      const field = shape.fields[name] as Shape<unknown>;
      map = withField(map, name === key.text ? key : stringNode(name, key), conformed(field, value, inner, dropped));
    }
  }
  return map;
}

function textIn(node: Scalar): Scalar {
  return decode({ form: 'scalar', goType: 'string' } as Shape<Scalar>, node, 'lenient');
}
