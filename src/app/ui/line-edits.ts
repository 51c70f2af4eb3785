const BOM = '\uFEFF';

/** As Monaco reports an edit. Lines and columns count from 1, and do not count a byte order mark. */
export interface LineEdit {
  readonly range: { startLineNumber: number; startColumn: number; endLineNumber: number; endColumn: number };
  readonly text: string;
}

export function withoutBom(text: string): string {
  return text.startsWith(BOM) ? text.slice(1) : text;
}

/** Applies Monaco's edits, last first, to the file's own text, since Monaco's copy has normalised line endings. */
export function withLineEdits(text: string, edits: readonly LineEdit[]): string {
  const lastLine = edits.reduce((last, { range }) => Math.max(last, range.endLineNumber), 1);
  const starts = [text.startsWith(BOM) ? 1 : 0];
  const lineEnd = /\r\n?|\n/g;
  while (starts.length < lastLine && lineEnd.test(text)) starts.push(lineEnd.lastIndex);
  const offsetOf = (line: number, column: number): number => (starts[line - 1] ?? text.length) + column - 1;

  return edits.reduce(
    (edited, { range, text: inserted }) =>
      edited.slice(0, offsetOf(range.startLineNumber, range.startColumn)) +
      inserted +
      edited.slice(offsetOf(range.endLineNumber, range.endColumn)),
    text,
  );
}
