// Guesses at where a line was meant to start.

import { code, counted } from '../../../../words.ts';
import type { Splice } from '../../../../yaml/edit/edit.ts';
import { type Line, lineAt, linesFrom, type Repair, type Repairer } from './repairs.ts';

const COLUMNS_TRIED = 4;
const LINES_CONSULTED = 60;

function indentationOf({ text }: Line): number {
  return text.search(/[^ \t]|$/);
}

export function linesWhile(lines: Iterable<Line>, holds: (line: Line, index: number) => boolean): Line[] {
  const taken: Line[] = [];
  for (const line of lines) {
    if (!holds(line, taken.length)) break;
    taken.push(line);
  }
  return taken;
}

/** Where the lines around it start, and their keys after a dash, nearest first. */
function columnsFor(text: string, line: Line): number[] {
  const above = linesWhile(linesFrom(text, line, 'up'), (_, index) => index < LINES_CONSULTED);
  const [below] = linesFrom(text, line, 'down');
  const own = indentationOf(line);
  const columns = above.flatMap((other) => [indentationOf(other), other.text.search(/[^ -]|$/)]);
  if (above[0]?.text.trimEnd().endsWith(':')) columns.unshift(above[0].text.search(/[^ -]/) + 2);
  if (below) columns.push(indentationOf(below), Math.max(0, indentationOf(below) - 2));
  const hasTab = line.text.slice(0, own).includes('\t');
  const distinct = [...new Set([...columns, 0])].filter((column) => hasTab || column !== own);
  return (hasTab ? distinct : distinct.sort((a, b) => Math.abs(a - own) - Math.abs(b - own))).slice(
    0,
    COLUMNS_TRIED * (hasTab ? 2 : 1),
  );
}

function moved(lines: readonly Line[], by: number): Splice[] {
  return lines.map((line) => {
    const own = indentationOf(line);
    return { start: line.start, end: line.start + own, text: ' '.repeat(Math.max(0, own + by)) };
  });
}

/** Moves the line alone, with what is inside it, or with what follows it at its level. */
function shifts(text: string, line: Line): Repair[] {
  const own = indentationOf(line);
  const following = (least: number): Line[] =>
    linesWhile(linesFrom(text, line, 'down'), (other) => indentationOf(other) >= least);
  const blocks = [following(own + 1), [], following(own)].filter(
    (block, index, all) => all.findIndex(({ length }) => length === block.length) === index,
  );
  const name = /^[\s-]*([\w./-]+):(?: |$)/.exec(line.text)?.[1];
  return columnsFor(text, line).flatMap((column) =>
    blocks.map((block) => ({
      title: `Indent ${name ? code(name) : 'the line'} by ${counted(column, 'space')}${block.length > 0 ? `, and move ${counted(block.length, 'line')} below along` : ''}`,
      splices: moved([line, ...block], column - own),
    })),
  );
}

/** YAML notices only that two lines disagree, so the one above, or its parent, may be the one at fault. */
export const reindent: Repairer = (text, offset) => {
  const line = lineAt(text, offset);
  const above = linesWhile(linesFrom(text, line, 'up'), (_, index) => index < LINES_CONSULTED);
  const [previous] = above;
  const parent = previous && above.find((other) => indentationOf(other) < indentationOf(previous));
  const stray = above.find((other) => indentationOf(other) < indentationOf(line));
  return [...new Set([line, previous, parent, stray])].flatMap((suspect) => (suspect ? shifts(text, suspect) : []));
};

export const tabsToSpaces: Repairer = (text, offset) => {
  const line = lineAt(text, offset);
  // A tab after spaces may be text inside a block scalar, so only the faulty line loses one of those.
  const indents = [...text.matchAll(/^[ \t]*\t[ \t]*/gm)].filter(
    ({ 0: run, index }) => run[0] === '\t' || index === line.start,
  );
  const widened = [2, 4, 8].map((width) => ({
    title: `Indent with ${width} spaces for each tab`,
    splices: indents.map(({ 0: run, index }) => ({
      start: index,
      end: index + run.length,
      text: run.replaceAll('\t', ' '.repeat(width)),
    })),
  }));
  const spaced = { title: 'Use a space for the tab', splices: [{ start: offset, end: offset + 1, text: ' ' }] };
  return /\S/.test(text.slice(line.start, offset)) ? [spaced] : [...widened, ...shifts(text, line)];
};

/** A dash that has no list to be in: the item above it may have lost its own. */
export const dashAbove: Repairer = (text, offset) => {
  const line = lineAt(text, offset);
  const column = indentationOf(line);
  const first = linesWhile(linesFrom(text, line, 'up'), (other) => indentationOf(other) > column).at(-1);
  if (line.text[column] !== '-' || !first || indentationOf(first) !== column + 2) return [];
  const start = first.start + column;
  return [{ title: 'Give the item above its dash', splices: [{ start, end: start + 1, text: '-' }] }];
};
