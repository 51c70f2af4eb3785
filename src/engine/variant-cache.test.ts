import { expect, test } from 'vitest';
import { VariantCache } from './variant-cache.ts';

const has = (cache, key, wanted) => cache.find(key, (value) => value === wanted) !== undefined;

test('a variant that stays in use outlives any number of others', () => {
  const cache = new VariantCache(1000, () => 1);
  cache.add('file', 'original');
  for (let edit = 0; edit < 100; edit++) {
    cache.add('file', edit);
    expect(has(cache, 'file', 'original')).toBe(true);
  }
  expect([has(cache, 'file', 99), has(cache, 'file', 50)]).toEqual([true, false]);
});

test('a full cache drops its oldest keys', () => {
  const cache = new VariantCache(1000, () => 99);
  for (let key = 0; key < 11; key++) cache.add(`${key}`, key);
  expect([has(cache, '0', 0), has(cache, '1', 1)]).toEqual([false, true]);
});

test('the versions of one large value cannot crowd out the rest', () => {
  const cache = new VariantCache(1000, () => 300);
  cache.add('other', 0);
  for (let edit = 0; edit < 8; edit++) cache.add('large', edit);
  expect([has(cache, 'other', 0), has(cache, 'large', 7)]).toEqual([true, true]);
});
