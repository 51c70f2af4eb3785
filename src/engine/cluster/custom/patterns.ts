import { LRUCache } from 'lru-cache';
import { attempt, type Stop } from '../../failure.ts';
import { type Pattern, partialPattern } from '../../resource/regex.ts';
import { NOWHERE } from '../../yaml/node.ts';

/** A CRD repeats a few patterns hundreds of times, such as that of a quantity. */
const compiled = new LRUCache<string, Pattern | Stop>({
  max: 500,
  memoMethod: (pattern) => attempt(() => partialPattern(pattern, NOWHERE)),
});

export function patternOf(pattern: string): Pattern | Stop {
  return compiled.memo(pattern);
}
