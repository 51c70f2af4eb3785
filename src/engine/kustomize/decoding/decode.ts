// Decodes a node in JSON form into a Shape, as Go's decoders fill a struct.
import { fail } from '../../failure.ts';
import {
  entriesOf,
  get,
  isNull,
  itemsOf,
  type MapNode,
  mapNode,
  type Node,
  type Path,
  type Scalar,
  type Span,
  stringNode,
  withField,
  withItems,
} from '../../yaml/node.ts';
import { compareCodePoints } from '../../yaml/print/key-order.ts';
import { goFloatText } from '../../yaml/resolve.ts';
import { type Fields, type Shape, scalarString } from './shape.ts';

/**
 * Which Go decoder to imitate.
 *
 * `strict`: encoding/json, as used for kustomizations (kustomize: api/types/kustomization.go). Keys match in any case,
 * and an unknown key is an error.
 *
 * `lenient`: Unmarshal of sigs.k8s.io/yaml. It skips unknown keys, and accepts a number or boolean as a string.
 *
 * `lenient-known`: UnmarshalStrict of sigs.k8s.io/yaml. Like `lenient`, but unknown and repeated keys are errors.
 *
 * `yaml`: go-yaml's own decoder. Keys match exactly, unknown keys are skipped, and any scalar can be a string.
 */
export type Dialect = 'strict' | 'lenient' | 'lenient-known' | 'yaml';

export type DecodeError = { readonly path: Path } & (
  | { readonly problem: 'unknown-field'; readonly at: Scalar; readonly value: Node; readonly known: Fields }
  | { readonly problem: 'wrong-type'; readonly at: Node; readonly expected: Shape<unknown>; readonly goField: string }
);

/** Where a value is: its path for diagnostics, and its struct and field for Go's error texts. */
interface Position {
  readonly path: Path;
  readonly goStruct: string;
  readonly goPath: string;
  readonly coerces: boolean;
}

interface Decoder {
  readonly dialect: Dialect;
  readonly errors: DecodeError[];
}

/** Decodes a node. On failure it reports every error, in the order in which Go would find them. */
export function decode<T>(shape: Shape<T>, node: Node, dialect: Dialect): T {
  const decoder: Decoder = { dialect, errors: [] };
  const top: Position = { path: [], goStruct: '', goPath: '', coerces: dialect !== 'strict' };
  const value = decodeValue(decoder, shape, node, top);
  const { errors } = decoder;
  if (errors[0]) fail({ kind: 'shape-mismatch', at: errors[0].at, errors, dialect, document: node, shape });
  return value as T;
}

/** Go's zero value for a shape, which a field has if it is absent or null. */
export function zeroOf<T>(shape: Shape<T>, at: Span): T {
  switch (shape.form) {
    case 'string':
      return '' as T;
    case 'scalar':
      return stringNode('', at) as T;
    case 'bool':
      return false as T;
    case 'int':
      return 0 as T;
    case 'list':
    case 'stringMap':
      return NONE as T;
    case 'struct':
      return zeroStruct(shape.fields, mapNode([], [], at)) as T;
    default:
      return undefined as T;
  }
}

const NONE: readonly never[] = [];

function zeroStruct(fields: Fields, node: MapNode): Record<string, unknown> {
  const value: Record<string, unknown> = { node };
  for (const name in fields) value[name] = zeroOf(fields[name] as Shape<unknown>, node);
  return value;
}

function decodeValue(decoder: Decoder, shape: Shape<unknown>, node: Node, position: Position): unknown {
  if (isNull(node)) return zeroOf(shape, node);
  if (shape.form === 'optional') return decodeValue(decoder, shape.of, node, position);
  if (!fits(shape, node, position)) {
    const { path, goStruct, goPath } = position;
    decoder.errors.push({
      problem: 'wrong-type',
      at: node,
      path,
      expected: shape,
      goField: goPath && goStruct + goPath,
    });
    return zeroOf(shape, node);
  }
  const inside = (step: string | number): Position => ({ ...position, path: [...position.path, step] });
  const { text, tag } = node as Scalar;
  switch (shape.form) {
    case 'string':
      return stringIn(node as Scalar, decoder.dialect);
    case 'scalar':
      return tag === 'str' ? node : stringNode(stringIn(node as Scalar, decoder.dialect), node);
    case 'bool':
      return text === 'true';
    case 'int':
      return Number(text);
    case 'anyMap':
      return node;
    case 'list':
      return itemsOf(node).map((item, index) => decodeValue(decoder, shape.of, item, inside(index)));
    case 'stringMap':
      return sortedEntries(node).map(([key, value]) => [
        key,
        decodeValue(decoder, scalarString, value, inside(key.text)),
      ]);
    case 'struct':
      return decodeStruct(decoder, shape, node as MapNode, position);
  }
}

/** Converts a scalar to a string field. sigs.k8s.io/yaml formats a float with only float32 precision. */
function stringIn({ text, tag }: Scalar, dialect: Dialect): string {
  if (tag !== 'float') return text;
  const value = Number(text);
  if (dialect === 'yaml') return goFloatText(value);
  let digits = 1;
  while (Math.fround(Number(value.toPrecision(digits))) !== Math.fround(value)) digits++;
  return goFloatText(Number(Math.fround(value).toPrecision(digits)));
}

function fits({ form }: Shape<unknown>, node: Node, { coerces }: Position): boolean {
  if (node.kind !== 'scalar') return node.kind === 'list' ? form === 'list' : MAP_FORMS.includes(form);
  if (form === 'string' || form === 'scalar') return coerces || node.tag === 'str';
  if (form === 'bool') return node.tag === 'bool';
  return form === 'int' && node.tag !== 'str' && /^-?\d+$/.test(node.text) && fitsInt64(BigInt(node.text));
}

const MAP_FORMS = ['struct', 'stringMap', 'anyMap'];

function fitsInt64(value: bigint): boolean {
  return BigInt.asIntN(64, value) === value;
}

function decodeStruct(
  decoder: Decoder,
  { fields, goType }: Shape<unknown> & { form: 'struct' },
  node: MapNode,
  position: Position,
): unknown {
  const { dialect, errors } = decoder;
  const decoded = zeroStruct(fields, node);
  const written: Record<string, Node> = {};
  for (const [key, value] of sortedEntries(node)) {
    const name = fieldNamed(fields, key.text, dialect);
    const path = [...position.path, key.text];
    if (name === undefined) {
      if (dialect === 'strict' || dialect === 'lenient-known') {
        errors.push({ problem: 'unknown-field', at: key, path, value, known: fields });
      }
      continue;
    }
    const field = fields[name] as Shape<unknown>;
    if (isNull(value) && LEFT_BY_NULL.includes(field.form)) continue;
    written[name] = errors.length > 0 ? value : decodedOver(written[name], value);
    decoded[name] = decodeValue(decoder, field, written[name], {
      path,
      goStruct: goType.slice(goType.indexOf('.') + 1),
      goPath: [position.goPath, ...(field.embeddedIn ?? []), name].join('.'),
      // sigs.k8s.io/yaml does not convert numbers to strings in the fields of an embedded struct.
      coerces: position.coerces && (dialect === 'yaml' || !field.embeddedIn),
    });
  }
  return decoded;
}

/**
 * Combines the values of one field that is written twice, as `images` and `Images`. Go decodes the later value into the
 * earlier one, so maps merge by key and lists by position.
 */
export function decodedOver(earlier: Node | undefined, later: Node): Node {
  if (earlier?.kind === 'list' && later.kind === 'list')
    return withItems(
      later,
      later.items.map((item, index) => decodedOver(earlier.items[index], item)),
    );
  if (earlier?.kind !== 'map' || later.kind !== 'map') return later;
  return entriesOf(earlier).reduce(
    (map, [key, value]) => withField(map, key, decodedOver(value, get(later, key.text) ?? value)),
    later,
  );
}

const LEFT_BY_NULL = ['string', 'scalar', 'bool', 'int', 'struct'];

export function fieldNamed(fields: Fields, key: string, dialect: Dialect): string | undefined {
  if (Object.hasOwn(fields, key)) return key;
  if (dialect === 'yaml') return undefined;
  // Go's case folding follows Unicode, in which U+017F (long s) equals `s`.
  const folded = key.toLowerCase().replaceAll('\u017f', 's');
  return Object.keys(fields).find((name) => name.toLowerCase() === folded);
}

/** Go sees keys in sorted order, because the YAML is converted to JSON first. */
function sortedEntries(node: Node): [Scalar, Node][] {
  return entriesOf(node).sort(([a], [b]) => compareCodePoints(a.text, b.text));
}
