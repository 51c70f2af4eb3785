import { Inflate } from 'fflate';
import { Refusal } from '../refusal.ts';

/** Deflate expands about 1,000 times at most, so one chunk overshoots a limit by 16 MB at most. */
const CHUNK_BYTES = 16 * 1024;

/** Decompresses data, or returns undefined once the result exceeds `limit`. `what` names the data in error messages. */
export function inflateUpTo(deflated: Uint8Array, limit: number, what: string): Uint8Array | undefined {
  const parts: Uint8Array[] = [];
  let size = 0;
  const stream = new Inflate((part) => {
    parts.push(part);
    size += part.length;
  });
  for (let start = 0; start < deflated.length && size <= limit; start += CHUNK_BYTES) {
    try {
      stream.push(deflated.subarray(start, start + CHUNK_BYTES), start + CHUNK_BYTES >= deflated.length);
    } catch {
      throw new Refusal(`${what} is damaged and cannot be unpacked.`);
    }
  }
  if (size > limit) return undefined;
  const whole = new Uint8Array(size);
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}
