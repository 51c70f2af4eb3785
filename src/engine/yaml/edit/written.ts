// Finds nodes in the source as it is written. Edits need this, because the nodes that they are given have aliases and
// merge keys (`<<`) already expanded.

import { attempt, Stop } from '../../failure.ts';
import { memoize } from '../../memoize.ts';
import { childrenOf, type ListNode, type MapNode, type Node, type Scalar, type Source, type Span } from '../node.ts';
import { chunksOf } from '../read.ts';
import { readJson } from '../read-json.ts';
import type { Chunk } from '../syntax/chunk.ts';
import { composeAsWritten } from '../syntax/compose.ts';
import { lineStartAt, REST_OF_LINE, skip, startsLine } from '../syntax/lines.ts';

const SPACE_AND_COMMAS = /(?:[\s,]+|#.*)*/y;

/** A node as it is written, with its parent and its document. */
export interface Site {
  readonly text: string;
  readonly node: Node;
  readonly root: Node;
  readonly chunk: Chunk;
  readonly parent?: Site & { readonly node: MapNode | ListNode };
  /** Which of the parent's entries holds the node. */
  readonly index: number;
  readonly isKey: boolean;
}

const chunksIn = memoize((source: Source): Chunk[] => {
  const chunks = attempt(() => chunksOf(source));
  return chunks instanceof Stop ? [{ source, offset: 0, text: source.text, version: '1.1' }] : chunks;
});

const rootOf = memoize((chunk: Chunk): Node | undefined => {
  const yaml = attempt(() => composeAsWritten(chunk));
  // go-yaml refuses some JSON, such as the escape `\/`.
  const root = yaml instanceof Stop ? attempt(() => readJson(chunk.source)) : yaml;
  return root instanceof Stop ? undefined : root;
});

/** Binary search for the first item that passes the test. Returns the length if none does. */
function firstWhere<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle] as Item)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The node that is written at exactly this span. */
export function siteOf({ source, start, end }: Span): Site | undefined {
  const chunks = source ? chunksIn(source) : [];
  const chunk = chunks[firstWhere(chunks, ({ offset }) => offset > start) - 1];
  const root = chunk && rootOf(chunk);
  if (!root) return undefined;
  let site: Site = { text: chunk.source.text, node: root, root, chunk, index: 0, isKey: false };
  while (site.node.start !== start || site.node.end !== end) {
    const { node } = site;
    if (node.kind === 'scalar') return undefined;
    const index = firstWhere(childrenOf(node), (child) => child.end >= end);
    const key = node.kind === 'map' ? node.keys[index] : undefined;
    const isKey = key !== undefined && start < key.end;
    if (index === childrenOf(node).length) return undefined;
    site = { ...site, parent: { ...site, node }, node: isKey ? key : (childrenOf(node)[index] as Node), index, isKey };
  }
  return site;
}

export function isBlockCollection(node: Node): boolean {
  return node.kind !== 'scalar' && !node.flow;
}

export function isBlockScalar(node: Node): node is Scalar {
  return node.kind === 'scalar' && (node.style === 'literal' || node.style === 'folded');
}

/** Where an entry starts: at its dash or its key, or at an anchor before that key. */
export function entryStart(text: string, collection: MapNode | ListNode, index: number): number {
  const previousEnd = childrenOf(collection)[index - 1]?.end ?? collection.start + (collection.flow ? 1 : 0);
  return skip(SPACE_AND_COMMAS, text, previousEnd);
}

/** The end of a block entry's last line. Comments below it that are indented further belong to it. */
export function entryEnd(text: string, collection: MapNode | ListNode, index: number): number {
  const value = childrenOf(collection)[index] as Node;
  const comments = new RegExp(`(?:(?:\\r?\\n *)*\\r?\\n {${columnAt(text, collection.start) + 1},}#.*)*`, 'y');
  return skip(comments, text, lineEndAt(text, contentEnd(text, value)));
}

function finalBlockScalar(node: Node | undefined): Scalar | undefined {
  if (!node) return undefined;
  return isBlockScalar(node) ? node : finalBlockScalar(childrenOf(node).at(-1));
}

/** The block scalar at the end of a source, if it lacks a final line break only because the source does. */
export function unterminatedBlock(source: Source): Scalar | undefined {
  const last = finalBlockScalar(rootOf(chunksIn(source).at(-1) as Chunk));
  const isCutShort = last && lineEndAt(source.text, last.end) === source.text.length && last.text !== '';
  return isCutShort && !/^.\d?-/.test(source.text.slice(last.start, last.start + 3)) ? last : undefined;
}

/** Like `node.end`, but includes trailing white space that is part of a final block scalar's value. */
export function contentEnd(text: string, node: Node): number {
  const last = finalBlockScalar(node);
  if (!last) return node.end;
  const keepsBlankLines = /^.\d?\+/.test(text.slice(last.start, last.start + 3));
  return skip(keepsBlankLines ? /\s*(?=\r\n)|\s*(?=\n)/y : /[ \t]*/y, text, node.end);
}

/** Where the comments directly above a block entry start, or the entry itself if it has none. */
export function commentsAbove(text: string, start: number): number {
  if (!startsLine(text, start)) return start;
  const column = columnAt(text, start);
  const prefix = `${' '.repeat(column)}#`;
  let first = lineStartAt(text, start);
  while (first > 0 && text.startsWith(prefix, lineStartAt(text, first - 1))) first = lineStartAt(text, first - 1);
  return first < lineStartAt(text, start) ? first + column : start;
}

export function columnAt(text: string, offset: number): number {
  const lineStart = lineStartAt(text, offset);
  return offset - lineStart - (text[lineStart] === '\ufeff' && offset > lineStart ? 1 : 0);
}

export function lineEndAt(text: string, offset: number): number {
  return skip(REST_OF_LINE, text, offset);
}

/** Indents every line but the first. */
export function hang(text: string, columns: number): string {
  return text.replace(/\n(?=[^\n])/g, `\n${' '.repeat(columns)}`);
}
