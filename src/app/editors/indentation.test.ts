import { expect, test } from 'vitest';
import { INDENT_RULES } from './indentation.ts';

test.each([
  ['spec:', 2],
  ['  spec: # why', 2],
  ['  - target:', 4],
  ['  - - name:', 6],
  ['    patch: |-', 2],
  ['- patch: >+', 4],
  ['labels: &labels', 2],
  ['"a: b":', 2],
  ['- op: add', 2],
  ['- |-', 2],
  ['- app.yaml', 0],
  ['- https://example.invalid/base', 0],
  ['- {op: add, path: /a}', 0],
  ['- "a: b"', 0],
  ['name: web', 0],
  ['# As in:', 0],
  ['name: web # or:', 0],
])('the line after %j starts %i spaces deeper', (line, spaces) => {
  expect(INDENT_RULES.find(({ beforeText }) => beforeText.test(line))?.spaces ?? 0).toBe(spaces);
});
