// Takes off what tools and people add to the lines of a file when they show it.
import { attempt, Stop } from '../../../engine/exports/support.ts';
import { readDocuments, sourceOf } from '../../../engine/exports/yaml.ts';

/** As `grep -r ''` prints a file. */
const PATH_PREFIX = /^([\w./-]+\.ya?ml):(.*)/;
/** As `cat -n` does. */
const LINE_NUMBER = /^ *\d+(?:\t|$)/;
const DIFF_HEADER = /^(?:diff --git |new file mode |index |--- \/dev\/null|@@ -0,0 |\\ No newline)/;
const ELISION = /^( *)(?=(?:\.{3,}|…|[[(<]\.{3}[\])>]|<snip>) *$)/gm;

/** Where the margin names the files, the result has a header for each. */
export function withoutMargins(lines: readonly string[]): readonly string[] {
  const filled = lines.filter((line) => line !== '');
  if (filled.length < 2) return lines;
  if (filled.every((line) => LINE_NUMBER.test(line))) return lines.map((line) => line.replace(LINE_NUMBER, ''));
  if (filled.includes('--- /dev/null') && filled.every((line) => DIFF_HEADER.test(line) || line.startsWith('+'))) {
    return filled.filter((line) => line.startsWith('+')).map((line) => line.replace(/^\+\+\+ b\//, '+# ').slice(1));
  }
  const matches = filled.map((line) => PATH_PREFIX.exec(line));
  if (matches.includes(null)) return lines;
  return matches.flatMap((match, index) => {
    const [, path = '', line = ''] = match ?? [];
    return path === matches[index - 1]?.[1] ? line : [`# ${path}`, line];
  });
}

/** Makes a comment of each `...` that stands for lines left out, if the text is YAML only without them. */
export function withoutElisions(text: string): string {
  const commented = text.replace(ELISION, '$1# ');
  return commented !== text && !isYaml(text) && isYaml(commented) ? commented : text;
}

function isYaml(text: string): boolean {
  return !(attempt(() => readDocuments(sourceOf('', text))) instanceof Stop);
}
