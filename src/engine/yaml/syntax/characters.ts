import { encodingOf } from '../source.ts';
import type { BadSyntax, Chunk } from './chunk.ts';

const FORBIDDEN = /[^\t\n\r\x20-\x7e\x85\xa0-\ufffd]/;

/** The first character or byte that go-yaml rejects (go-yaml: readerc.go). */
export function forbiddenCharacter(chunk: Chunk): BadSyntax | undefined {
  const start = chunk.text.search(FORBIDDEN);
  const invalid = invalidBytes(chunk);
  if (start < 0 || (invalid && invalid.start < start)) return invalid;
  return { cause: 'control-character', problem: 'control characters are not allowed', start, end: start + 1 };
}

/** Finds the first invalid UTF-8 sequence. Decoding made it U+FFFD, but a file may also hold a real U+FFFD. */
function invalidBytes({ source, offset, text }: Chunk): BadSyntax | undefined {
  const { bytes } = source;
  if (!bytes || encodingOf(bytes) !== 'utf-8' || !text.includes('\ufffd')) return undefined;
  const lengthOf = (part: string): number => new TextEncoder().encode(part).length;
  let position = lengthOf(source.text.slice(0, offset));
  let start = 0;
  for (const { index } of text.matchAll(/\ufffd/g)) {
    position += lengthOf(text.slice(start, index));
    start = index;
    const sequence = bytes.subarray(position, position + Math.min(4, text.length - index + 3));
    if (sequence[0] === 0xef && sequence[1] === 0xbf && sequence[2] === 0xbd) continue;
    return { cause: 'invalid-bytes', problem: problemWith(sequence), start, end: start + 1 };
  }
  return undefined;
}

function problemWith([lead = 0, ...rest]: Uint8Array): string {
  if (lead < 0xc0 || lead > 0xf7) return 'invalid leading UTF-8 octet';
  const trailing = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
  if (rest.length < trailing) return 'incomplete UTF-8 octet sequence';
  if (rest.slice(0, trailing).some((byte) => (byte & 0xc0) !== 0x80)) return 'invalid trailing UTF-8 octet';
  const overlong = lead < 0xc2 || lead === 0xe0 || lead === 0xf0;
  return overlong ? 'invalid length of a UTF-8 sequence' : 'invalid Unicode character';
}
