// Small changes to a text that does not parse. They are guesses: `syntax.ts` keeps those that make sense of it.

import { code, counted } from '../../../../words.ts';
import type { Splice } from '../../../../yaml/edit/edit.ts';
import { lineEndAt } from '../../../../yaml/edit/written.ts';
import { lineStartAt } from '../../../../yaml/syntax/lines.ts';
import { nearMatches } from '../../../shared/near.ts';

export interface Repair {
  readonly title: string;
  readonly splices: readonly Splice[];
}

/** Guesses for a fault at this offset. */
export type Repairer = (text: string, offset: number) => Repair[];

export interface Line {
  readonly start: number;
  /** Without its line break. */
  readonly text: string;
}

export function lineAt(text: string, offset: number): Line {
  const start = lineStartAt(text, offset);
  return { start, text: text.slice(start, lineEndAt(text, start)) };
}

/** The lines above or below, nearest first, leaving out blank ones and comments. */
export function* linesFrom(text: string, line: Line, direction: 'up' | 'down'): Generator<Line> {
  for (let current = line; ; ) {
    const offset = direction === 'up' ? current.start - 1 : text.indexOf('\n', current.start) + 1 || -1;
    if (offset < 0 || offset >= text.length) return;
    current = lineAt(text, offset);
    if (current.text.startsWith('---')) return;
    if (!/^\s*(?:#|$)/.test(current.text)) yield current;
  }
}

function rewriting(title: string, pattern: RegExp, rewrite: (...parts: string[]) => string): Repairer {
  return (text, offset) => {
    const line = lineAt(text, offset);
    const mended =
      line.text.length > LONGEST_LINE ? line.text : line.text.replace(pattern, (_, ...parts) => rewrite(...parts));
    if (mended === line.text) return [];
    return [{ title, splices: [{ start: line.start, end: line.start + line.text.length, text: mended }] }];
  };
}

const LONGEST_LINE = 2000;

/** The fault often shows one line late. */
export function alsoAbove(repairer: Repairer): Repairer {
  return (text, offset) => {
    const [above] = linesFrom(text, lineAt(text, offset), 'up');
    return [...repairer(text, offset), ...(above ? repairer(text, above.start) : [])];
  };
}

export const spaceAfterColon = rewriting(
  'Put a space after the colon',
  /^( *(?:- +)*[\w./$"-]+:)(?=\S)/,
  (key) => `${key} `,
);

export const spaceAfterDash = rewriting('Put a space after the dash', /^( *-)(?=[^\s-])/, (dash) => `${dash} `);

export const addColon = rewriting(
  'Put a colon after the key',
  /^( *(?:- +)*[\w$][\w./-]*)(?: *[=;] *| +|$)(.*)$/,
  (key, value) => `${key}: ${value}`.trimEnd(),
);

export const addDash = rewriting(
  'Start the line with a dash',
  /^( *)([^\s-])/,
  (indentation, first) => `${indentation}- ${first}`,
);

export const hashComment = rewriting('Start the comment with `#`', /^( *)\/\//, (indentation) => `${indentation}#`);

export const quoteValue = rewriting(
  'Put the value in quotes',
  /^( *(?:- +)*(?:[\w./"-]+: +|- +))(\S.*?)((?: +#.*)? *)$/,
  (lead, value, comment) => `${lead}'${value.replaceAll("'", "''")}'${comment}`,
);

export const valueOnNextLine = rewriting(
  'Start the value on a line of its own',
  /^( *(?:- +)*)([\w./-]+:) +(- .*|[\w./-]+:(?: .*)?)$/,
  (lead, key, value) => `${lead}${key}\n${' '.repeat(lead.length + (value.startsWith('-') ? 0 : 2))}${value}`,
);

export const dropTrailing = rewriting('Remove what follows the value', /(["'\]}]) *[,;"'\]}] *$/, (end) => end);

export const doubleBackslashes = rewriting('Double the backslash', /(\\\\|\\")|\\/g, (pair) => pair || '\\\\');

export const dropControlCharacters: Repairer = (text) => {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are what a terminal leaves in copied text.
  const found = [...text.matchAll(/\x1b\[[\d;]*m|[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f]/g)];
  const splices = found.map(({ 0: match, index }) => ({ start: index, end: index + match.length, text: '' }));
  return [{ title: `Remove ${counted(found.length, 'control character')}`, splices }];
};

export const closeQuote: Repairer = (text, offset) => {
  const quote = text[offset] === "'" ? "'" : '"';
  const close = (pattern: RegExp): Repair[] =>
    rewriting('Close the quote', pattern, (tail) => quote + tail)(text, offset);
  return [/["'”’]( *)$/, /( *[\]}]+,?|,)$/, /( +#.*| *)$/].flatMap(close);
};

export const closeBracket: Repairer = (text, offset) => {
  const closer = text[offset] === '[' ? ']' : '}';
  const first = lineAt(text, offset);
  const lines = [first];
  for (const line of linesFrom(text, first, 'down')) {
    if (line.text.search(/\S/) <= first.text.search(/[^\s-]/)) break;
    lines.push(line);
  }
  const close = rewriting(`Close it with ${code(closer)}`, /,?( +#.*| *)$/, (tail) => closer + tail);
  const closeEarlier = rewriting(`Close it with ${code(closer)}`, /([\]}]+ *)$/, (tail) => closer + tail);
  return [lines.at(-1) as Line, first].flatMap(({ start }) => [...close(text, start), ...closeEarlier(text, start)]);
};

export const addComma: Repairer = (text, offset) => {
  const end = text.slice(0, offset).trimEnd().length;
  return [{ title: 'Add the comma', splices: [{ start: end, end, text: ',' }] }];
};

export const nearestAnchor: Repairer = (text, offset) => {
  const name = /^\*([\w-]+)/.exec(text.slice(offset))?.[1] ?? '';
  const anchors = [...text.slice(0, offset).matchAll(/&([\w-]+)/g)].map((match) => match[1] as string);
  return nearMatches(name, anchors).map((anchor) => ({
    title: `Refer to ${code(`&${anchor}`)}`,
    splices: [{ start: offset + 1, end: offset + 1 + name.length, text: anchor }],
  }));
};

export const dropDash = rewriting('Remove the dash', /^( *)- (?=[\w$./-]+:)/, (indentation) => `${indentation}  `);

export const addPathKey = rewriting(
  'Put `path:` before the file name',
  /^( *(?:- )?)(?=\S+\.(?:ya?ml|json) *$)/,
  (lead) => `${lead}path: `,
);

export const addPatchKey = rewriting(
  'Put `patch:` before the text',
  /^( *(?:- )?)(?=\|-? *$)/,
  (lead) => `${lead}patch: `,
);

export const dropLine: Repairer = (text, offset) => {
  const { start } = lineAt(text, offset);
  return [
    { title: 'Remove the line', splices: [{ start, end: text.indexOf('\n', start) + 1 || text.length, text: '' }] },
  ];
};
