import { linesOf } from '../../engine/exports/cluster.ts';
import { SCRIPT_FILE } from '../../engine/exports/files.ts';
import { attempt, Stop } from '../../engine/exports/support.ts';
import { placeOf, type Span } from '../../engine/exports/yaml.ts';
import { outline, type Part } from './outline.ts';

/** Each command whole, and each line between commands. A command's nested parts are those of its here-document. */
export function scriptOutline(lines: readonly string[]): Part[] {
  const commandLines = attempt(() => linesOf({ file: SCRIPT_FILE, text: lines.join('') }));
  const lineAt = (at: Span, offset: number): number => (placeOf({ ...at, start: offset })?.line ?? 1) - 1;
  const parts: Part[] = [];
  const addComments = (end: number): void => {
    for (let start = parts.at(-1)?.end ?? 0; start < end; start++) parts.push({ start, end: start + 1, parts: [] });
  };
  for (const { at, commands } of commandLines instanceof Stop ? [] : commandLines) {
    const input = commands instanceof Stop ? undefined : commands.find((one) => one.hereDocument)?.hereDocument;
    const [from, to] = input ? [lineAt(input, input.start), lineAt(input, input.end)] : [0, 0];
    const [first, ...others] = outline(lines.slice(from, to)).map((part) => shifted(part, from));
    addComments(lineAt(at, at.start));
    parts.push({
      start: lineAt(at, at.start),
      end: lineAt(at, at.end) + 1,
      parts: [...(first?.parts ?? []), ...others],
    });
  }
  addComments(lines.length);
  return parts;
}

function shifted({ start, end, parts }: Part, by: number): Part {
  return { start: start + by, end: end + by, parts: parts.map((part) => shifted(part, by)) };
}
