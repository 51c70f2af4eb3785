// Some messages end in a diff of two values (apimachinery: pkg/util/diff/diff.go).
import { structuredPatch } from 'diff';

export function unifiedDiff(before: unknown, after: unknown): string {
  const textOf = (value: unknown): string => `${JSON.stringify(value, null, 1)}\n`;
  const patch = structuredPatch('', '', textOf(before), textOf(after), '', '', { context: 3, maxEditLength: 1500 });
  const hunks = (patch?.hunks ?? []).map(({ oldStart, oldLines, newStart, newLines, lines }) =>
    [`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`, ...lines, ''].join('\n'),
  );
  return hunks.join('');
}
