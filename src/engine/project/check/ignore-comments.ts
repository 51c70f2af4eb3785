// `# patchlab-ignore: CODE` covers its own line, or else the next one, with all that is nested under that line.
// `# patchlab-ignore-file: CODE` covers the file.
import type { Diagnostic, Files } from '../../api.ts';
import { textIn } from '../../input.ts';

interface Ignored {
  readonly codes: readonly string[];
  readonly from: number;
  readonly to: number;
}

const COMMENT = /(?:^|\s)#\s*patchlab-ignore(-file)?:\s*([a-z-]+(?:\s*,\s*[a-z-]+)*)/;
const NO_CONTENT = /^\s*(?:#|$)|^---\s*(?:#|$)/;

/** Returns a test for whether a comment in the files turns a diagnostic off. */
export function ignoredIn(files: Files): (diagnostic: Pick<Diagnostic, 'code' | 'file' | 'line'>) => boolean {
  const byFile = new Map<string, Ignored[]>();
  return ({ code, file, line }) => {
    const ranges = byFile.get(file) ?? rangesIn(textIn(files, file));
    byFile.set(file, ranges);
    return ranges.some(({ codes, from, to }) => from <= line && line <= to && codes.includes(code));
  };
}

function rangesIn(text: string): Ignored[] {
  if (!text.includes('patchlab-ignore')) return [];
  const lines = text.replace(/^\ufeff/, '').split('\n');
  return lines.flatMap((line, index) => {
    const [, wholeFile, list] = COMMENT.exec(line) ?? [];
    if (!list) return [];
    const codes = list.split(/\s*,\s*/);
    return wholeFile ? { codes, from: 1, to: lines.length } : { codes, from: index + 1, to: endOfBlock(lines, index) };
  });
}

/** The number of the last line of the block that starts at this index, or at the first content after it. */
function endOfBlock(lines: readonly string[], index: number): number {
  let head: number | undefined;
  for (let next = index; next < lines.length; next++) {
    const line = lines[next] as string;
    if (NO_CONTENT.test(line)) continue;
    if (head === undefined) head = depthOf(line);
    else if (depthOf(line) <= head) return next;
  }
  return lines.length;
}

/** A list item is nested under a key of the same indentation. */
function depthOf(line: string): number {
  return line.search(/\S/) + (/^\s*-(?:\s|$)/.test(line) ? 0.5 : 0);
}
