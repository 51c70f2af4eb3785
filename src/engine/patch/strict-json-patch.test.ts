import fc from 'fast-check';
import library from 'fast-json-patch';
import { expect, test } from 'vitest';
import { NOWHERE } from '../yaml/node.ts';
import { fromPlain } from '../yaml/plain.ts';
import { applyJsonPatch, readOperations } from './json-patch.ts';
import { lenienciesIn, strictRefusal } from './strict-json-patch.ts';

const nodeOf = (value) => fromPlain(value, NOWHERE);
const leniencies = (...operations) =>
  lenienciesIn(
    applyJsonPatch(nodeOf({ map: { a: 1 }, list: ['a', 'b'] }), readOperations(nodeOf(operations)), { tool: 'kubectl' })
      .runs,
  );

test.each([
  [{ op: 'replace', path: '/map/b', value: 2 }, /path that does not exist/],
  [{ op: 'add', path: '/map/b' }, /`value` property is not present/],
  [{ op: 'add', path: 'x/map/b', value: 2 }, /must start with "\/"/],
  [{ op: 'add', path: '/list/-1', value: 'c' }, /unsigned base-10 integer/],
  [{ op: 'copy', from: '/map/b', path: '/c' }, /from a path that does not exist/],
  [{ op: 'test', path: '/map/b', value: null }, /Test operation failed/],
])('%j leans on leniency', (operation, refusal) => {
  expect(leniencies(operation)).toMatchObject([{ refusal: expect.stringMatching(refusal) }]);
});

test('each operation is judged on what the ones before it left', () => {
  const replace = { op: 'replace', path: '/map/b', value: 2 };
  const found = leniencies(replace, replace, { op: 'remove', path: '/map/b' }, replace);
  expect(found.map(({ operation }) => operation.index)).toEqual([0, 3]);
});

test('a created parent is no leniency of the real tools', () => {
  expect(leniencies({ op: 'add', path: '/a/b', value: 1, createParent: true })).toEqual([]);
});

test('the verdict is the one that the library gives on the whole document', () => {
  const item = { a: [1], b: { a: 2 } };
  const document = { a: [{ a: 1 }, [item], item], b: item };
  const pointer = fc
    .array(fc.constantFrom('a', 'a', 'b', '0', '1', '2', '-', '-1'), { minLength: 1, maxLength: 3 })
    .map((steps) => `/${steps.join('/')}`);
  const operation = fc.record({
    op: fc.constantFrom('add', 'remove', 'replace', 'move', 'copy', 'test'),
    path: pointer,
    from: pointer,
    value: fc.constantFrom(1, [1], item),
  });
  const refuses = (plain) => {
    try {
      return !library.applyOperation(JSON.parse(JSON.stringify(document)), structuredClone(plain), true);
    } catch {
      return true;
    }
  };
  const property = fc.property(operation, (plain) => {
    const [read] = readOperations(nodeOf([plain]));
    expect(strictRefusal(nodeOf(document), read) !== undefined).toBe(refuses(plain));
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});
