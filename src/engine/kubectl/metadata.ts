// kubectl checks the types in `metadata` when it reads the file. It checks no other field, and does not check
// `metadata` again after the patch.
import { fail } from '../failure.ts';
import { goQuote } from '../go-format.ts';
import { elementOf, fieldOf, type GoType, goTypeOf, kindOf, structOf, withoutPointer } from '../schema/go-types.ts';
import { entriesOf, get, isNull, itemsOf, type Node, type Path, type Scalar } from '../yaml/node.ts';
import { compareCodePoints } from '../yaml/print/key-order.ts';
import { isInt64 } from './object.ts';

const OBJECT_META = fieldOf(goTypeOf('v1', 'Pod'), 'metadata')?.type as GoType;

/** String fields whose Go type has a name of its own. */
const NAMED_STRINGS = new Map([
  ['uid', 'types.UID'],
  ['operation', 'v1.ManagedFieldsOperationType'],
]);

interface Field {
  readonly path: Path;
  /** For Go's error text: the struct that holds the field, and the field names that lead to it. */
  readonly owner: string;
  readonly names: readonly string[];
  readonly inJsonFile: boolean;
}

export function checkMetadata(object: Node, inJsonFile: boolean): void {
  const top = (name: string): Field => ({ path: [name], owner: 'metadataOnlyObject', names: [name], inJsonFile });
  check(get(object, 'apiVersion'), 'string', top('apiVersion'));
  check(get(object, 'metadata'), OBJECT_META, top('metadata'));
}

function check(node: Node | undefined, type: GoType, field: Field): void {
  const struct = structOf(type);
  if (!node || isNull(node) || struct?.name === 'FieldsV1') return;
  const expected = struct?.name === 'Time' ? 'string' : withoutPointer(type);
  const { path, owner, names } = field;
  if (!fits(node, expected)) {
    const goType =
      (expected === 'string' && names.at(-1) === path.at(-1) && NAMED_STRINGS.get(names.at(-1) as string)) ||
      nameOf(expected);
    fail({ kind: 'kubectl-metadata-type', at: node, found: node, path, goField: [owner, ...names].join('.'), goType });
  }
  if (struct?.name === 'Time') checkTime(node as Scalar);
  for (const [index, item] of itemsOf(node).entries())
    check(item, elementOf(type), { ...field, path: [...path, index] });
  // YAML is converted to JSON with sorted keys before it is decoded, and only the first error is reported.
  const entries = entriesOf(node);
  if (!field.inJsonFile) entries.sort(([a], [b]) => compareCodePoints(a.text, b.text));
  for (const [{ text }, value] of entries) {
    const inner = struct ? struct.fields.find(({ name }) => name === text)?.type : elementOf(type);
    const place = struct ? { ...field, owner: struct.name, names: [...names, text] } : field;
    if (inner) check(value, inner, { ...place, path: [...path, text] });
  }
}

function fits(node: Node, type: GoType): boolean {
  if (node.kind !== 'scalar') return (node.kind === 'list' ? ['slice'] : ['map', 'struct']).includes(kindOf(type));
  if (type === 'int64') return node.tag === 'int' && isInt64(node.text);
  return type === (node.tag === 'str' ? 'string' : node.tag);
}

function nameOf(type: GoType): string {
  if (kindOf(type) === 'struct') return `v1.${structOf(type)?.name}`;
  if (kindOf(type) === 'slice') return `[]${nameOf(elementOf(type))}`;
  return kindOf(type) === 'map' ? `map[string]${elementOf(type)}` : type;
}

const RFC_3339 = '2006-01-02T15:04:05Z07:00';

/** The parts of Go's time layout, each with the text that it accepts. Numbers also have a name and a valid range. */
const TIME_PIECES: readonly [layout: string, pattern: RegExp, range?: [name: string, least: number, most: number]][] = [
  ['2006', /^\d{4}/],
  ['-', /^-/],
  ['01', /^\d\d/, ['month', 1, 12]],
  ['-', /^-/],
  ['02', /^\d\d/],
  ['T', /^T/],
  ['15', /^\d\d?/, ['hour', 0, 23]],
  [':', /^:/],
  ['04', /^\d\d/, ['minute', 0, 59]],
  [':', /^:/],
  ['05', /^\d\d([.,]\d+)?/, ['second', 0, 59]],
  ['Z07:00', /^(Z|[+-]\d\d:\d\d)/],
];

function checkTime(time: Scalar): void {
  const refuse = (problem: string): never => fail({ kind: 'kubectl-metadata-time', at: time, time, problem });
  let rest = time.text;
  for (const [layout, pattern, [name, least, most] = ['', -Infinity, Infinity] as const] of TIME_PIECES) {
    const piece = pattern.exec(rest)?.[0] ?? refuse(` as "${RFC_3339}": cannot parse ${goQuote(rest)} as "${layout}"`);
    const value = Number.parseInt(piece, 10);
    if (value < least || value > most) refuse(`: ${name} out of range`);
    rest = rest.slice(piece.length);
  }
  if (rest) refuse(`: extra text: ${goQuote(rest)}`);
  const date = time.text.slice(0, 10);
  if (new Date(date).getUTCDate() !== Number(date.slice(-2))) refuse(': day out of range');
}
