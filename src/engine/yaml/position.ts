import type { Place, Range } from '../api.ts';
import { memoize } from '../memoize.ts';
import type { Scalar, Source, Span } from './node.ts';

const lineStartsOf = memoize(({ text }: Source): number[] => {
  const starts = [0];
  for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) starts.push(end + 1);
  return starts;
});

function locate(source: Source, offset: number): { line: number; column: number } {
  const starts = lineStartsOf(source);
  const line = countBelow(starts, offset + 1);
  return { line, column: offset - (starts[line - 1] as number) + 1 };
}

function countBelow(sorted: ArrayLike<number>, limit: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] as number) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Converts a span inside an inline patch, at any depth, to a span of the file that holds it. */
export function spanInFile(span: Span): Span {
  const host = span.source?.host;
  return host ? spanInFile(spanWithin(host, span.start, span.end)) : span;
}

export function rangeOf(span: Span): Range | null {
  const { source, start, end } = spanInFile(span);
  if (!source) return null;
  const last = locate(source, end);
  return { file: source.file, ...locate(source, start), endLine: last.line, endColumn: last.column };
}

export function placeOf(span: Span): Place | null {
  const { source, start } = spanInFile(span);
  return source && { file: source.file, line: locate(source, start).line };
}

/** Where `scalar.text.slice(from, to)` is written. If the text differs from the source, returns the whole scalar. */
export function spanWithin(scalar: Scalar, from: number, to: number): Span {
  const { source, text } = scalar;
  const written = alignmentOf(scalar);
  if (!written) return { source, start: scalar.start, end: scalar.end };
  const endOf = (count: number): number => written.ends[Math.min(count, text.length) - 1] as number;
  const start = from < text.length ? (written.starts[from] as number) : endOf(from);
  return { source, start, end: to > from ? endOf(to) : start };
}

/** The inverse of `spanWithin`: how much of a scalar's text is written before this offset of its source. */
export function lengthBefore(scalar: Scalar, offset: number): number {
  return countBelow(alignmentOf(scalar)?.starts ?? [], offset);
}

/** Where each UTF-16 unit of a scalar's text starts and ends in its source. */
interface Alignment {
  readonly starts: Int32Array;
  readonly ends: Int32Array;
}

const BLANK = /[ \t\r\n]/;
const HEX_ESCAPE_LENGTHS: Readonly<Record<string, number>> = { x: 4, u: 6, U: 10 };

/** Aligns a scalar's text with its source. The two differ only in white space, quotes and escapes. */
const alignmentOf = memoize(({ source, start, end, text }: Scalar): Alignment | undefined => {
  if (!source || text === '') return undefined;
  const input = source.text;
  const opening = input[start] as string;
  const isBlock = opening === '|' || opening === '>';
  const isQuoted = opening === '"' || opening === "'";
  const starts = new Int32Array(text.length);
  const ends = new Int32Array(text.length);
  let position = isBlock ? input.indexOf('\n', start) + 1 : isQuoted ? start + 1 : start;
  const margin = isBlock ? blockMargin(input.slice(position, end), text) : 0;
  const skipMargin = (): void => {
    for (let count = 0; count < margin && input[position] === ' '; count++) position++;
  };
  skipMargin();
  for (let index = 0; index < text.length; ) {
    const wanted = text[index] as string;
    const found = position < end ? (input[position] as string) : '';
    let length = 1;
    let units = 0;
    if (opening === '"' && found === '\\') {
      const letter = input[position + 1] as string;
      const joinsLines = letter === '\r' || letter === '\n';
      length = joinsLines
        ? ((/^\\\r?\n?[ \t]*/.exec(input.slice(position, end)) as string[])[0]?.length ?? 2)
        : (HEX_ESCAPE_LENGTHS[letter] ?? 2);
      units = joinsLines ? 0 : letter === 'U' && (text.codePointAt(index) as number) > 0xffff ? 2 : 1;
    } else if (found === wanted || (found === '\n' && wanted === ' ')) {
      if (opening === "'" && found === "'") length = 2;
      units = 1;
    } else if (!BLANK.test(found)) {
      if (!BLANK.test(wanted)) return undefined;
      length = 0;
      units = 1;
    }
    // A line break is placed at the end of its line, before any carriage return.
    const from = found === '\n' && input[position - 1] === '\r' ? position - 1 : position;
    for (; units > 0; units--, index++) {
      starts[index] = Math.min(from, end);
      ends[index] = Math.min(position + length, end);
    }
    position += length;
    if (found === '\n') skipMargin();
  }
  return { starts, ends };
});

/** The indentation of a block scalar, which is not part of its text. */
export function blockMargin(body: string, text: string): number {
  const indentationOf = (lines: string): number => /^ *(?=[^ \r\n])/m.exec(lines)?.[0].length ?? 0;
  return indentationOf(body) - indentationOf(text);
}
