import { fail } from '../../failure.ts';
import type { Scalar } from '../node.ts';
import { goFloatText, integerText, looksTyped } from '../resolve.ts';
import { styleFor } from './style.ts';

/** A line is folded at the first space past this column. */
const WIDTH = 80;
const LONGEST_SIMPLE_KEY = 128;

const WORD = /^[A-Za-z][\w./-]*$/;
const UNUSUAL = /[\x7f-\x9f\ufffe\uffff]/;
const ESCAPED = /[^\x20-\x7e\xa0-\ud7ff\ue000-\ufefe\uff00-\ufffd]|["\\\u2028\u2029]/gu;
const ESCAPES = new Map(
  [...'\0\x07\b\t\n\v\f\r\x1b"\\\x85\xa0\u2028\u2029'].map((raw, index) => [raw, '0abtnvfre"\\N_LP'[index]]),
);

/** Prints a scalar in JSON form, starting at `column` and ending with a line break. Later lines start with `margin`. */
export function printScalar(node: Scalar, column: number, margin: string): string {
  const { text, tag } = node;
  if (tag === 'str') return isBareWord(text) ? `${text}\n` : printString(textAfterJson(node), column, margin);
  const isNumber = tag === 'int' || tag === 'float';
  return `${isNumber ? (integerText(text) ?? goFloatText(Number(text))) : text}\n`;
}

/** A key on one line, or undefined if it needs the `? key` form. */
export function printSimpleKey(key: Scalar): string | undefined {
  if (key.text.length <= LONGEST_SIMPLE_KEY && isBareWord(key.text)) return key.text;
  const text = textAfterJson(key);
  if (text !== key.text) {
    fail({ kind: 'unprintable-string', at: key, value: key, problem: "line 1: did not find expected ',' or '}'" });
  }
  if (/[\r\n\u2028\u2029]/.test(text) || isTooLong(text)) return undefined;
  return printString(text, Number.NEGATIVE_INFINITY, '').slice(0, -1);
}

function isTooLong(key: string): boolean {
  return key.length * 3 > LONGEST_SIMPLE_KEY && new TextEncoder().encode(key).length > LONGEST_SIMPLE_KEY;
}

function isBareWord(text: string): boolean {
  return WORD.test(text) && (text.length > 5 || !looksTyped(text));
}

/**
 * The tools convert to JSON and parse that as YAML. This folds U+0085 like a line break, and rejects the other control
 * characters from U+007F to U+009F.
 */
function textAfterJson(node: Scalar): string {
  if (!UNUSUAL.test(node.text)) return node.text;
  const text = node.text.replace(/ *\x85[ \x85]*/g, (run) => '\n'.repeat(run.split('\x85').length - 2) || ' ');
  if (!UNUSUAL.test(text)) return text;
  return fail({ kind: 'unprintable-string', at: node, value: node, problem: 'control characters are not allowed' });
}

function printString(text: string, column: number, margin: string): string {
  switch (styleFor(text)) {
    case 'plain':
      return `${fold(text, column, margin, false)}\n`;
    case 'single':
      return `'${foldSingleQuoted(text.replaceAll("'", "''"), column + 1, margin)}'\n`;
    case 'double':
      return `"${fold(escapeText(text), column + 1, margin, true)}"\n`;
    case 'literal':
      return printLiteral(text, margin);
  }
}

/** Escapes text for use between double quotes. */
export function escapeText(text: string): string {
  // go-yaml checks for a byte order mark at the start of the string instead of at the current character. So if the
  // string starts with one, every character is escaped.
  return text.replace(text[0] === '\ufeff' ? /./gsu : ESCAPED, escaped);
}

function escaped(character: string): string {
  const code = character.codePointAt(0) as number;
  const [letter, digits] = code <= 0xff ? ['x', 2] : code <= 0xffff ? ['u', 4] : ['U', 8];
  return `\\${ESCAPES.get(character) ?? letter + code.toString(16).toUpperCase().padStart(digits, '0')}`;
}

/** Folds a long line at spaces. Only a double-quoted string can fold at several spaces in a row, by escaping one. */
function fold(text: string, column: number, margin: string, doubleQuoted: boolean): string {
  let folded = '';
  let lineStart = 0;
  let space = text.indexOf(' ', Math.max(1, WIDTH + 1 - column));
  while (space >= 0 && space < text.length - 1) {
    const startsRun = text[space + 1] === ' ';
    let from = space + 1;
    if (text[space - 1] !== ' ' && (doubleQuoted || !startsRun)) {
      const lead = startsRun ? `${margin}\\` : margin;
      folded += `${text.slice(lineStart, space)}\n${lead}`;
      lineStart = space + 1;
      from = lineStart + Math.max(0, WIDTH + 1 - lead.length);
    }
    space = text.indexOf(' ', from);
  }
  return folded + text.slice(lineStart);
}

function foldSingleQuoted(text: string, column: number, margin: string): string {
  return text.replace(/[^\u2028\u2029]+/g, (line, index: number) =>
    index === 0 ? fold(line, column, margin, false) : margin + fold(line, margin.length, margin, false),
  );
}

export function printLiteral(text: string, margin: string): string {
  const indentation = /^[ \n\u2028\u2029]/.test(text) ? '2' : '';
  const breaks = /[\n\u2028\u2029]*$/.exec(text.slice(-2))?.[0].length;
  const chomping = breaks === 0 ? '-' : breaks === 2 || text.length === 1 ? '+' : '';
  return `|${indentation}${chomping}\n${text.replace(/^(?=.)/gm, margin)}${breaks === 0 ? '\n' : ''}`;
}
