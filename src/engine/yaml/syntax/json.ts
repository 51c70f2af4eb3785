// JSON with positions and with the errors of Go's encoding/json, neither of which JSON.parse gives.
import { fail } from '../../failure.ts';
import { LIMITS } from '../../limits.ts';
import { listNode, mapNode, type Node, type Scalar, type Source, type Span, scalar } from '../node.ts';
import { lastKeyWins } from '../rewrite.ts';

const SPACE = /[ \t\r\n]*/y;
const DIGITS = /\d+/y;
// biome-ignore lint/suspicious/noControlCharactersInRegex: JSON strings cannot hold them
const UNESCAPED = /[^"\\\x00-\x1f]*/y;
const LITERALS = new Map([
  ['t', 'true'],
  ['f', 'false'],
  ['n', 'null'],
]);

export function parseJson(source: Source, from: number, to: number): Node {
  const text = source.text.slice(0, to);
  let position = from;
  let count = 0;

  const since = (start: number): Span => ({ source, start, end: position });

  function take(pattern: RegExp): boolean {
    pattern.lastIndex = position;
    const found = pattern.test(text);
    if (found) position = pattern.lastIndex;
    return found;
  }

  function takeAfterSpace(character: string): boolean {
    take(SPACE);
    const found = text[position] === character;
    if (found) position++;
    return found;
  }

  function refuse(context: string): never {
    const at = { source, start: position, end: Math.min(position + 1, text.length) };
    // At the end of the input Go feeds its scanner a space. If a space is invalid there, the error names it.
    const endsEarly = position >= text.length && !/^(?:in (?!string literal)|after decimal)/.test(context);
    const problem = `invalid character ${quoteByte(text.slice(position, position + 2) || ' ')} ${context}`;
    return fail({ kind: 'json-syntax', at, problem: endsEarly ? 'unexpected end of JSON input' : problem });
  }

  function value(depth: number): Node {
    take(SPACE);
    const start = position;
    if (++count > LIMITS.values) fail({ kind: 'limit-exceeded', at: since(start), limit: 'values' });
    const first = text[position] ?? '';
    if (first === '"') return string();
    if (first === '{' || first === '[') {
      position++;
      if (depth >= LIMITS.depth) fail({ kind: 'limit-exceeded', at: since(start), limit: 'depth' });
      return first === '{' ? object(start, depth + 1) : array(start, depth + 1);
    }
    const word = LITERALS.get(first);
    if (word === undefined) return /[-\d]/.test(first) ? number() : refuse('looking for beginning of value');
    for (const letter of word) {
      if (text[position] !== letter) refuse(`in literal ${word} (expecting '${letter}')`);
      position++;
    }
    return scalar(word, word === 'null' ? 'null' : 'bool', 'plain', since(start));
  }

  function object(start: number, depth: number): Node {
    const keys: Scalar[] = [];
    const values: Node[] = [];
    if (!takeAfterSpace('}')) {
      do {
        take(SPACE);
        keys.push(text[position] === '"' ? string() : refuse('looking for beginning of object key string'));
        values.push(takeAfterSpace(':') ? value(depth) : refuse('after object key'));
      } while (takeAfterSpace(','));
      if (!takeAfterSpace('}')) refuse('after object key:value pair');
    }
    return lastKeyWins(mapNode(keys, values, since(start), true));
  }

  function array(start: number, depth: number): Node {
    const items: Node[] = [];
    if (!takeAfterSpace(']')) {
      do items.push(value(depth));
      while (takeAfterSpace(','));
      if (!takeAfterSpace(']')) refuse('after array element');
    }
    return listNode(items, since(start), true);
  }

  function string(): Scalar {
    const start = position++;
    while (take(UNESCAPED) && text[position] !== '"') {
      if (!take(/\\/y)) refuse('in string literal');
      if (take(/["\\/bfnrt]|u[\da-fA-F]{4}/y)) continue;
      refuse(take(/u[\da-fA-F]*/y) ? 'in \\u hexadecimal character escape' : 'in string escape code');
    }
    const content: string = JSON.parse(text.slice(start, ++position));
    return scalar(content.replace(/\p{Surrogate}/gu, '\ufffd'), 'str', 'double', since(start));
  }

  function number(): Scalar {
    const start = position;
    take(/-/y);
    if (!take(/0|\d+/y)) refuse('in numeric literal');
    const integerEnd = position;
    if (take(/\./y) && !take(DIGITS)) refuse('after decimal point in numeric literal');
    if (take(/e[-+]?/iy) && !take(DIGITS)) refuse('in exponent of numeric literal');
    return scalar(text.slice(start, position), position === integerEnd ? 'int' : 'float', 'plain', since(start));
  }

  const root = value(0);
  take(SPACE);
  return position < text.length ? refuse('after top-level value') : root;
}

/** Quotes a character as Go's JSON errors do: only its first byte, read as Latin-1. */
function quoteByte(text: string): string {
  const byte = new TextEncoder().encode(text)[0] as number;
  const named = { 7: '\\a', 8: '\\b', 9: '\\t', 10: '\\n', 11: '\\v', 12: '\\f', 13: '\\r', 39: "\\'", 92: '\\\\' }[
    byte
  ];
  const isControl = byte < 0x20 || byte === 0x7f;
  return `'${named ?? (isControl ? `\\x${byte.toString(16).padStart(2, '0')}` : String.fromCharCode(byte))}'`;
}
