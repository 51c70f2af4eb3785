// Removes and inserts the entries of one collection together, since neighbours share commas, dashes and line breaks.

import { childrenOf, type ListNode, type MapNode, type Node } from '../node.ts';
import { BLANKS_AND_COMMENTS, lineStartAt, skip, startsLine } from '../syntax/lines.ts';
import type { Insertion, Splice } from './edit.ts';
import { layoutAt } from './layout.ts';
import { renderEntry, renderItem } from './render.ts';
import { replaceAt } from './replace.ts';
import { columnAt, commentsAbove, entryEnd, entryStart, hang, lineEndAt, type Site } from './written.ts';

/** The entries from `from` up to `to` are removed, and `added` is inserted in their place. */
interface Gap {
  readonly from: number;
  readonly to: number;
  readonly added: string[];
  readonly removed: ReadonlyMap<number, boolean>;
}

type Collection = MapNode | ListNode;

/** `removed` maps the index of each removed entry to whether the comments above it are removed too. */
export function restructure(
  site: Site,
  node: Collection,
  removed: ReadonlyMap<number, boolean>,
  insertions: readonly Insertion[],
): Splice[] {
  const count = childrenOf(node).length;
  if (removed.size === count) {
    const entries = insertions.map(({ key, value }) => [key, value] as const);
    return [replaceAt(site, node.kind === 'map' ? new Map(entries) : insertions.map(({ value }) => value))];
  }
  const layout = layoutAt(site, true);
  const added = Array.from({ length: count + 1 }, (): string[] => []);
  for (const { before, key, value } of insertions) {
    const text = key === undefined ? renderItem(value, layout) : renderEntry(key, value, layout);
    added[Math.min(indexIn(node, before), count)]?.push(text);
  }
  const splices: Splice[] = [];
  for (let from = 0, to = 0; to <= count; to++) {
    if (removed.has(to)) continue;
    const gap = { from, to, removed, added: added.slice(from, to + 1).flat() };
    if (from < to || gap.added.length > 0) splices.push(...(node.flow ? fillFlow : fillBlock)(site, node, gap));
    from = to + 1;
  }
  return splices;
}

function indexIn(node: Collection, before: Insertion['before']): number {
  if (typeof before === 'number') return before;
  const index = node.kind === 'map' ? node.keys.findIndex(({ start }) => start === before?.start) : -1;
  return index < 0 ? childrenOf(node).length : index;
}

function fillBlock({ text, parent }: Site, node: Collection, { from, to, added, removed }: Gap): Splice[] {
  const startOf = (index: number): number => {
    const start = entryStart(text, node, index);
    return removed.get(index) ? commentsAbove(text, start) : start;
  };
  const column = columnAt(text, node.start);
  const lines = hang(added.map((entry) => `\n${entry}`).join(''), column);
  if (from > 0) {
    const end = entryEnd(text, node, from - 1);
    const removals = Array.from({ length: to - from }, (_, offset) => ({
      start: lineBreakBefore(text, startOf(from + offset)),
      end: entryEnd(text, node, from + offset),
      text: '',
    }));
    return [{ start: end, end, text: lines }, ...removals];
  }
  // The first entry may share its line with a dash, as in `- name: a`. If it is removed, the next one moves there.
  const start = to === 0 && parent ? commentsAbove(text, node.start) : startOf(0);
  const end = to > 0 ? skip(/\s*/y, text, entryEnd(text, node, to - 1)) : start;
  const next = to > 0 && text[end] === '#' ? columnAt(text, end) : column;
  return [{ start, end, text: added.length > 0 ? `${lines.trimStart()}\n${' '.repeat(next)}` : '' }];
}

function fillFlow({ text }: Site, node: Collection, { from, to, added }: Gap): Splice[] {
  const children = childrenOf(node);
  const endOf = (index: number): number => (children[index] as Node).end;
  const commaAfter = (index: number): number | undefined => {
    const position = skip(BLANKS_AND_COMMENTS, text, endOf(index));
    return text[position] === ',' ? position : undefined;
  };
  const separatorAt = (start: number): string =>
    startsLine(text, start) ? `\n${text.slice(lineStartAt(text, start), start)}` : ' ';
  const splices: Splice[] = [];
  const isLast = to === children.length;
  for (let index = from; index < to; index++) {
    const start = entryStart(text, node, index);
    const end = (commaAfter(index) ?? endOf(index) - 1) + 1;
    const ownsLines = startsLine(text, start) && /^\s*(?:#|$)/.test(text.slice(end, lineEndAt(text, end)));
    if (ownsLines) splices.push({ start: lineBreakBefore(text, start), end: lineEndAt(text, end), text: '' });
    else if (isLast) splices.push({ start: text[start - 1] === ' ' ? start - 1 : start, end, text: '' });
    else splices.push({ start, end: skip(/ */y, text, end), text: '' });
  }
  const insert = (at: number, inserted: string): number => splices.push({ start: at, end: at, text: inserted });
  if (!isLast) {
    const start = entryStart(text, node, to);
    insert(start, added.map((entry) => `${entry},${separatorAt(start)}`).join(''));
    return splices;
  }
  const comma = commaAfter(from - 1);
  const trailing = commaAfter(to - 1) === undefined ? '' : ',';
  if (added.length === 0) {
    return trailing || comma === undefined ? splices : [...splices, { start: comma, end: comma + 1, text: '' }];
  }
  const separator = separatorAt(entryStart(text, node, from - 1));
  const end = comma === undefined ? endOf(from - 1) : comma + 1;
  if (comma === undefined) insert(end, ',');
  insert(
    separator === ' ' ? end : skip(/[ \t]+#.*/y, text, end),
    added.map((entry) => separator + entry).join(',') + trailing,
  );
  return splices;
}

function lineBreakBefore(text: string, offset: number): number {
  const lineStart = lineStartAt(text, offset);
  return lineStart - (text[lineStart - 2] === '\r' ? 2 : 1);
}
