// Classifies comments as go-yaml v3 does (go-yaml: yaml_parser_scan_comments in scannerc.go). A head comment is above a
// node, a line comment is on the same line, and a foot comment is below it.
import type { Chunk } from '../syntax/chunk.ts';
import { afterSpaces, isBreak, LINE_BREAKS, REST_OF_LINE, skip } from '../syntax/lines.ts';
import { Scanner, type Token } from '../syntax/scanner.ts';

export type CommentKind = 'head' | 'line' | 'foot';

export interface Comment {
  readonly kind: CommentKind;
  readonly text: string;
  /** The parser attaches the comment when it reaches the first token at or after this offset. */
  readonly from: number;
}

/** A run of consecutive comment lines. */
interface Block {
  readonly start: number;
  readonly column: number;
  end: number;
  text: string;
}

/** The text between two tokens. */
interface Gap {
  readonly start: number;
  readonly end: number;
  /** The token that a foot comment belongs to. */
  readonly previous: Token | undefined;
  /** The column of the innermost block. */
  readonly indent: number;
  readonly closesFlow: boolean;
  readonly inFirstLine: boolean;
}

/** The tokens and comments of a valid document. Each `close` token is moved to its place among the comments. */
export function scanComments(chunk: Chunk): { tokens: Token[]; comments: Comment[] } {
  const { text } = chunk;
  const scanner = new Scanner(chunk);
  const tokens: Token[] = [];
  const comments: Comment[] = [];
  const indents: number[] = [];
  let [previous, beforePrevious]: (Token | undefined)[] = [];
  const firstLineEnd = skip(REST_OF_LINE, text, 0);
  let position = 0;
  let flowDepth = 0;
  let blocks: Block[] | undefined;
  let closesAt = 0;
  let hasClosedLate = false;

  for (let token = scanner.take(); token; token = token.type === 'end' ? undefined : scanner.take()) {
    const { type } = token;
    const start = Math.min(token.start, text.length);
    if (!blocks) {
      const owner = previous?.type === ',' ? beforePrevious : previous;
      const closesFlow = /[\]}]/.test(text[start] ?? '') && flowDepth > 0;
      const gap = {
        start: position,
        end: start,
        previous: owner,
        indent: indents.at(-1) ?? 0,
        closesFlow,
        inFirstLine: position <= firstLineEnd,
      };
      blocks = readGap(text, gap, comments);
      closesAt = position - 1;
    }
    if (type === 'close') {
      const indent = indents.pop() as number;
      // At the end of a document, the outermost blocks close after the comments. They close earlier, as below, only if
      // the comments run right up to that end.
      const closesLate = isDocumentEnd(text, start) && indent <= columnAt(text, start);
      if (closesLate && !hasClosedLate) closesAt = start - 1;
      hasClosedLate ||= closesLate;
      // A block ends at the first comment in its own column. Comments above that one belong to the block's content.
      if ((blocks.at(-1)?.end ?? 0) >= closesAt)
        closesAt = blocks.find(({ column }) => column === indent)?.start ?? closesAt;
      tokens.push({ type, start: closesAt, end: closesAt });
      continue;
    }
    tokens.push(token);
    if (type === 'map' || type === 'list') indents.push(columnAt(text, start));
    if (token.end === token.start) continue;

    if (type === '[' || type === '{') flowDepth++;
    else if (type === ']' || type === '}') flowDepth--;
    const isBlockScalar = type === 'scalar' && (token.style === 'literal' || token.style === 'folded');
    const after = isBlockScalar ? skip(BLOCK_HEADER, text, start) : token.end;
    const hash = afterSpaces(text, after, true);
    position = type === 'scalar' ? token.next : token.end;
    if (text[hash] === '#' && type !== '-' && type !== '---') {
      const end = skip(REST_OF_LINE, text, hash);
      const isSeparator = type === (flowDepth > 0 ? ',' : ':');
      comments.push({
        kind: 'line',
        text: text.slice(hash, end),
        from: (isSeparator ? (previous ?? token) : token).start,
      });
      if (!isBlockScalar) position = end;
    }
    [beforePrevious, previous, blocks] = [previous, token, undefined];
  }
  return { tokens, comments };
}

const BLOCK_HEADER = /[|>][-+\d]*/y;

function isDocumentEnd(text: string, offset: number): boolean {
  return offset >= text.length || /^(?:---|\.\.\.)(?!\S)/.test(text.slice(offset, offset + 4));
}

function columnAt(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && !isBreak(text.charCodeAt(start - 1))) start--;
  return offset - start - (start === 0 && text.startsWith('\ufeff') ? 1 : 0);
}

/** Adds the head and foot comments in a gap to `comments`, and returns their blocks. */
function readGap(
  text: string,
  { start, end, previous, indent, closesFlow, inFirstLine }: Gap,
  comments: Comment[],
): Block[] {
  const first = start + text.slice(start, end).indexOf('#');
  if (first < start) return [];
  const blocks: Block[] = [];
  let open: Block | undefined;
  let owner = previous?.start ?? 0;

  function closeAsFoot(block: Block, at: number): void {
    comments.push({ kind: 'foot', text: block.text, from: owner });
    owner = block.end = at;
    open = undefined;
  }

  let content = first;
  while (content > 0 && /\s/.test(text[content - 1] as string)) content--;
  const breaksAbove = text.slice(content, first).match(LINE_BREAKS)?.length ?? 0;
  // The first block is a foot comment if it directly follows a line of content, unless that line is the document's
  // first or ends in a colon.
  const touchesAbove = breaksAbove === 1 && !inFirstLine && previous?.type !== ':';
  let mayBeFoot = breaksAbove <= 1;
  let afterBlankLine = false;

  for (let position = first; ; ) {
    const at = afterSpaces(text, position, true);
    const endsText = at >= text.length;
    if (endsText || isBreak(text.charCodeAt(at)) || (closesFlow && at === end)) {
      const endsFlow = closesFlow && at === end;
      if (open && (endsFlow || !afterBlankLine)) {
        const isOutdented = open.column < indent;
        if (endsFlow || (mayBeFoot && (isOutdented || (touchesAbove && open.start === first)))) {
          if (isOutdented) owner = open.start;
          closeAsFoot(open, at);
        } else if (!endsText) open.text += '\n';
      }
      if (endsText || endsFlow) break;
      mayBeFoot = false;
      afterBlankLine = true;
      position = at + 1;
      continue;
    }
    const column = columnAt(text, at);
    if (open && column < indent && column !== open.column) closeAsFoot(open, at);
    if (text[at] !== '#') break;
    const lineEnd = skip(REST_OF_LINE, text, at);
    if (open) open.text += `\n${text.slice(at, lineEnd)}`;
    else {
      open = { start: at, end, column, text: text.slice(at, lineEnd) };
      blocks.push(open);
    }
    afterBlankLine = false;
    // go-yaml skips only one character here, so in a CRLF file it reads the LF as a blank line.
    position = lineEnd + 1;
  }
  if (open) comments.push({ kind: 'head', text: open.text, from: open.start });
  return blocks;
}
