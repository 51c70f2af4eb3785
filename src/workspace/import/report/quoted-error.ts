// The errors that a report quotes, and whether a run gives one of them.
import { wordsIn } from './captions.ts';

/** How kustomize and kubectl start an error. */
export const ERROR_START = /^(?:[Ee]rror(?::| from server\b)|The \w+ \S* ?is invalid:)\s*\S+ \S+ \S/;
const ERROR_IN_PROSE = /\b(?:[Ee]rror(?::| from server\b)|failed:) *`?\S+ \S+ \S[^`]*/;
const ERROR_WORDS =
  /\b(errors?|failed|unable to|invalid|cannot|no matches for|missing (value|path)|no such file|does not apply|must be|may not|not found|panic)\b/i;
const LONGEST_COMPARED = 5000;
/** The cause is at the end. What comes before it is much the same for every failure in a base. */
const CAUSE_WORDS = 12;

export function errorInProse(line: string): string | undefined {
  const text = line.slice(0, LONGEST_COMPARED);
  const quoted = text.split('`').find((part, index) => index % 2 === 1 && isError(part));
  return quoted ?? (/:\W*$/.test(text.slice(-10)) ? undefined : ERROR_IN_PROSE.exec(text)?.[0]);
}

/** For a text that is no manifest, patch or kustomization. */
export function isError(text: string): boolean {
  const start = text.slice(0, LONGEST_COMPARED);
  return ERROR_WORDS.test(start) && /\w \S+ \S+ \w/.test(start);
}

/** 1 if `stderr` is the quoted error, apart from folders and line breaks. Otherwise less, by the words they share. */
export function likeness(stderr: string, quoted: string): number {
  const error = stderr
    .replace(/^# Warning.*\n/gm, '')
    .replace(/\/project\b[^\s'":]*/g, (path) => path.replace(/.*\/(project)?/, ''));
  const [ours, theirs] = [error, quoted].map((text) => wordsIn(text.slice(-LONGEST_COMPARED))) as [string[], string[]];
  if (ours.length === 0) return 0;
  const isExcerpt = theirs.length >= 5 && ` ${ours.join(' ')} `.includes(` ${theirs.join(' ')} `);
  if (isExcerpt || occursInOrder(ours.slice(1).slice(-CAUSE_WORDS), theirs)) return 1;
  const [a, b] = [new Set(ours), new Set(theirs)];
  return (2 * [...a].filter((word) => b.has(word)).length) / (a.size + b.size + 1);
}

function occursInOrder(words: readonly string[], within: readonly string[]): boolean {
  let next = 0;
  for (const word of within) if (word === words[next]) next++;
  return next >= words.length;
}
