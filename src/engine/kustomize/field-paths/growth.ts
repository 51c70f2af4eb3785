import { fail } from '../../failure.ts';
import { LIMITS } from '../../limits.ts';
import type { Span } from '../../yaml/node.ts';

/** Counts the bytes that a step writes, and fails at the limit. Copying a value into itself doubles it each time. */
export type Meter = (bytes: number, at: Span) => void;

export function createMeter(): Meter {
  let written = 0;
  return (bytes, at) => {
    written += bytes;
    if (written > LIMITS.totalBytes) fail({ kind: 'limit-exceeded', at, limit: 'totalBytes' });
  };
}
