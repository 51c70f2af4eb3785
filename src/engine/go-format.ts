// Formats values as Go does, to reproduce the real tools' messages.
import { entriesOf, type Node } from './yaml/node.ts';
import { goFloatText } from './yaml/resolve.ts';

const ESCAPES = new Map(
  Object.entries({
    '\x07': 'a',
    '\b': 'b',
    '\f': 'f',
    '\n': 'n',
    '\r': 'r',
    '\t': 't',
    '\v': 'v',
    '"': '"',
    '\\': '\\',
  }),
);

/** Go's `%q` format. */
export function goQuote(text: string): string {
  const escaped = text.replace(/["\\]|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu, (character) => {
    const code = character.codePointAt(0) as number;
    const [letter, width] = code < 0x80 ? ['x', 2] : code < 0x10000 ? ['u', 4] : ['U', 8];
    return `\\${ESCAPES.get(character) ?? letter + code.toString(16).padStart(width, '0')}`;
  });
  return `"${escaped}"`;
}

/** Go's `%v` format for a value in JSON form: `map[name:a ports:[80 443]]`. */
export function goValue(node: Node): string {
  if (node.kind === 'scalar' && node.tag === 'float') return goFloatText(Number(node.text));
  if (node.kind === 'scalar') return node.tag === 'null' ? '<nil>' : node.text;
  if (node.kind === 'list') return `[${node.items.map(goValue).join(' ')}]`;
  const entries = entriesOf(node).sort(([left], [right]) => (left.text < right.text ? -1 : 1));
  return `map[${entries.map(([key, value]) => `${key.text}:${goValue(value)}`).join(' ')}]`;
}

/** The type name that Go's encoding/json uses for this value in a "cannot unmarshal" error. */
export function goJsonType(node: Node): string {
  if (node.kind !== 'scalar') return node.kind === 'map' ? 'object' : 'array';
  if (node.tag === 'int' || node.tag === 'float') return 'number';
  return node.tag === 'bool' || node.tag === 'null' ? node.tag : 'string';
}
