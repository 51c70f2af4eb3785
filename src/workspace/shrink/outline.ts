// Splits a text into nested ranges of lines. It uses only indentation, so it also works on inline patches and invalid
// YAML.

/** The lines from `start` up to `end`, which can be removed as one. */
export interface Part {
  readonly start: number;
  readonly end: number;
  readonly parts: readonly Part[];
}

const SEPARATOR = /^---/;

/** The documents of a text, each with its fields as nested parts. */
export function outline(lines: readonly string[]): Part[] {
  const starts = lines.flatMap((line, index) => (index === 0 || SEPARATOR.test(line) ? [index] : []));
  return starts.map((start, index) => {
    const end = starts[index + 1] ?? lines.length;
    return { start, end, parts: partsOf(lines, SEPARATOR.test(lines[start] ?? '') ? start + 1 : start, end) };
  });
}

function partsOf(lines: readonly string[], from: number, to: number): Part[] {
  const top: Part[] = [];
  const open: { start: number; end: number; parts: Part[]; depth: number }[] = [];
  for (let index = from; index < to; index++) {
    const line = lines[index] as string;
    const isContent = !/^\s*(#|$)/.test(line);
    const depth = depthOf(line);
    while (isContent && (open.at(-1)?.depth ?? -1) >= depth) open.pop();
    for (const part of open) part.end = index + 1;
    const part = { start: index, end: index + 1, parts: [], depth };
    // A closing bracket is removed only together with the line that opened it.
    if (!/^\s*[\]}]/.test(line)) (open.at(-1)?.parts ?? top).push(part);
    if (isContent) open.push(part);
  }
  return top;
}

/** List items and closing brackets count as nested, even when they are in the same column as their key. */
function depthOf(line: string): number {
  const indent = line.length - line.trimStart().length;
  return /^\s*(-(\s|$)|[\]}])/.test(line) ? indent + 0.5 : indent;
}
