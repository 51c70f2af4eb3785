// The errors that a report quotes, and whether a run gives one of them.
import { wordsIn } from './captions.ts';

/** How kustomize and kubectl start an error. */
export const ERROR_START = /^(?:[Ee]rror(?::| from server\b)|The \w+ \S* ?is invalid:)\s*\S+ \S+ \S/;
const ERROR_IN_PROSE = /\b(?:[Ee]rror(?::| from server\b)|failed:) *`?\S+ \S+ \S[^`]*/;
const ERROR_WORDS =
  /\b(errors?|failed|unable to|invalid|cannot|no matches for|missing (value|path)|no such file|does not apply|must be|may not|not found|panic)\b/i;
const LONGEST_COMPARED = 5000;
/** Fewer could be part of any error. */
const FEWEST_WORDS = 5;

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
  const error = stderr.replace(/^# Warning.*\n/gm, '').replace(/^error: /i, '');
  const [ours, theirs] = [wordsOf(error), wordsOf(quoted)];
  // Each layer above the failure puts "accumulating … 'folder': " before it.
  const cause = wordsOf(error.split("': ").at(-1) ?? '');
  if (includes(theirs, cause.length >= FEWEST_WORDS ? cause : ours)) return 1;
  if (theirs.length >= FEWEST_WORDS && includes(ours, theirs)) return 1;
  const [a, b] = [new Set(ours), new Set(theirs)];
  return (2 * [...a].filter((word) => b.has(word)).length) / (a.size + b.size + 1);
}

/** Without the folders of the machine that printed it. */
function wordsOf(error: string): string[] {
  return wordsIn(error.slice(-LONGEST_COMPARED).replace(/'(?:\/|[A-Z]:\\)[^'\n]*'|(?<=lstat )\S*\//g, ' '));
}

function includes(words: readonly string[], part: readonly string[]): boolean {
  return part.length > 0 && ` ${words.join(' ')} `.includes(` ${part.join(' ')} `);
}
