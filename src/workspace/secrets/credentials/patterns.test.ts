import { expect, it } from 'vitest';
import { matchesOf } from './in-text.ts';
import { PATTERNS } from './patterns.ts';

it.each(PATTERNS)('finds the credential in $example', (pattern) => {
  const found = matchesOf(pattern, pattern.example).map(({ start, end }) => pattern.example.slice(start, end));
  expect(found).toEqual([expect.stringMatching(/s3cr3t-pw1(-more)?$/)]);
});
