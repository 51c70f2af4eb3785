import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffLines } from '../../engine/trace/line-diff.ts';
import { linesOf, rowsOf, textOfRow } from './rows.ts';

function diffOf(older, newer) {
  const [before, after] = [older, newer].map((lines) => lines.map((line) => `${line}\n`).join(''));
  return { key: 'k', kind: '', name: '', status: 'changed', before, after, hunks: diffLines(before, after) };
}

const numbered = Array.from({ length: 40 }, (_, index) => `line ${index}`);
const edited = fc
  .array(fc.nat(39), { maxLength: 4 })
  .map((gone) => numbered.filter((_, index) => !gone.includes(index)));

test('in every view, folded or not, the rows copy as the newer text and pair equal lines', () => {
  fc.assert(
    fc.property(edited, edited, fc.constantFrom('diff', 'split', 'yaml'), fc.boolean(), (older, newer, view, folds) => {
      const diff = diffOf(older, newer);
      const rows = rowsOf([diff], view, folds ? new Map() : undefined);
      expect(
        rows
          .flatMap((row) => textOfRow(row) ?? [])
          .join('\n')
          .replace('---\n', ''),
      ).toBe(newer.join('\n'));
      for (const row of rows.filter(({ changed, before }) => changed === false && before !== undefined)) {
        expect(linesOf(diff).before[row.before]).toBe(linesOf(diff).after[row.after]);
      }
    }),
    { seed: 1 },
  );
});

test('three lines stay on either side of a change, until a fold is opened', () => {
  const diff = diffOf(numbered, numbered.with(20, 'other'));
  const kinds = (opened) =>
    rowsOf([diff], 'diff', new Map([['k', opened]]))
      .map(({ kind }) => kind[0])
      .join('');
  expect(kinds([])).toBe('hfllllllllf');
  expect(kinds([0])).toBe(`h${'l'.repeat(25)}f`);
});
