import { posix } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { joinPath, relativePath } from './paths.ts';

const path = fc
  .array(fc.constantFrom('a', 'b', '.', '..', '', '..a', '.b'), { maxLength: 6 })
  .map((names) => names.join('/'));

test('paths join as POSIX paths do, with no slash at the end', () => {
  const property = fc.property(path, path, (a, b) => {
    expect(joinPath(a, b)).toBe(posix.join(a, b).replace(/(.)\/$/, '$1'));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a relative path leads from one folder to the other', () => {
  const property = fc.property(path, path, (a, b) => {
    const [from, to] = [joinPath('/', a), joinPath('/', b)];
    expect(joinPath(from, relativePath(from, to))).toBe(to);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
