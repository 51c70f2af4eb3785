// Reads a node in JSON form into a shape, as Go's decoders do.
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
 * - `strict`: encoding/json, which reads kustomizations. Keys match in any case, and an unknown one is a mistake.
 * - `lenient`: sigs.k8s.io/yaml's Unmarshal. It skips unknown keys, and takes a number or boolean for a string.
 * - `lenient-known`: its UnmarshalStrict, which is the same but for unknown and repeated keys.
 * - `yaml`: go-yaml's own decoder. Keys match exactly, unknown ones are skipped, and any scalar is a string.
 */
export type Dialect = 'strict' | 'lenient' | 'lenient-known' | 'yaml';

export type DecodeError = { readonly path: Path } & (
  | { readonly problem: 'unknown-field'; readonly at: Scalar; readonly value: Node; readonly known: Fields }
  | { readonly problem: 'wrong-type'; readonly at: Node; readonly expected: Shape<unknown>; readonly goField: string }
);

/** Where a value stands: for people, and as Go's error texts say it. */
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

/** Fails with every mistake, in the order in which Go meets them. */
export function decode<T>(shape: Shape<T>, node: Node, dialect: Dialect): T {
  const decoder: Decoder = { dialect, errors: [] };
  const top: Position = { path: [], goStruct: '', goPath: '', coerces: dialect !== 'strict' };
  const value = decodeValue(decoder, shape, node, top);
  const { errors } = decoder;
  if (errors[0]) fail({ kind: 'shape-mismatch', at: errors[0].at, errors, dialect, document: node, shape });
  return value as T;
}

/** The value of a field that is absent or null. */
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

/** sigs.k8s.io/yaml prints a fraction with the digits that tell it apart as a float32. */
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
      // sigs.k8s.io/yaml loses sight of the target type at an embedded struct.
      coerces: position.coerces && (dialect === 'yaml' || !field.embeddedIn),
    });
  }
  return decoded;
}

/** For two spellings of one key. Go decodes the later into the value that the earlier made, even a list's items. */
function decodedOver(earlier: Node | undefined, later: Node): Node {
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
  // Go folds case by Unicode, in which the long s is an s.
  const folded = key.toLowerCase().replaceAll('\u017f', 's');
  return Object.keys(fields).find((name) => name.toLowerCase() === folded);
}

/** The text passes through a Go map on its way to JSON, which sorts its keys. */
function sortedEntries(node: Node): [Scalar, Node][] {
  return entriesOf(node).sort(([a], [b]) => compareCodePoints(a.text, b.text));
}
