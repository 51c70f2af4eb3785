// A credential is as readable in base64, percent-encoding or UTF-16 as it is in plain text.
import type { FileContent } from '../../engine/api.ts';
import { bytesOf, fromBase64, toBase64 } from '../../engine/exports/files.ts';
import { encodingOf, sourceOf } from '../../engine/exports/yaml.ts';

interface Encoding {
  readonly run: RegExp;
  decode(run: string): string | undefined;
  encode(text: string, run: string): string;
}

const DEEPEST = 4;
const UTF8 = new TextDecoder('utf-8', { ignoreBOM: true });
const CONTROL_CHARACTER = /[^\P{Cc}\t\n\r\f]/u;

const ENCODINGS: readonly Encoding[] = [
  // `base64` wraps its lines at 76 characters, and OpenSSL at 64.
  {
    run: /(?<![\w+/])(?:(?:[A-Za-z\d+/]{76}|[A-Za-z\d+/]{64})\r?\n[ \t]*)+[A-Za-z\d+/]+={0,2}(?![\w+/:])/g,
    decode: (run) => textInBase64(run.replace(/\s/g, '')),
    encode: (text, run) => (toBase64(text).match(/.{1,76}/g) ?? []).join(/\s+/.exec(run)?.[0]),
  },
  { run: /[A-Za-z\d+/]{8,}={0,2}/g, decode: textInBase64, encode: (text) => toBase64(text) },
  {
    run: /(?<![\w.~%+!*()-])[\w.~+!*()-]*(?:%[\dA-Fa-f]{2}[\w.~+!*()-]*)+/g,
    decode: (run) => orUndefined(() => decodeURIComponent(run)),
    encode: (text) => orUndefined(() => encodeURIComponent(text)) ?? 'masked',
  },
  // A string with escapes, such as a file that kubectl printed on one line.
  {
    run: /(?<!\\)"[^"\\\n]*(?:\\.[^"\\\n]*)+"/g,
    decode: (run) => orUndefined(() => JSON.parse(run)),
    encode: (text) => JSON.stringify(text),
  },
];

/** Rewrites each encoded part of a text and then the text itself. A part that `rewrite` leaves alone stays as written. */
export function throughEncodings(text: string, rewrite: (text: string) => string, depth = 0): string {
  let result = text;
  for (const { run, decode, encode } of depth < DEEPEST ? ENCODINGS : []) {
    result = result.replace(run, (written) => {
      const decoded = decode(written);
      if (decoded === undefined) return written;
      const rewritten = throughEncodings(decoded, rewrite, depth + 1);
      return rewritten === decoded ? written : encode(rewritten, written);
    });
  }
  return rewrite(result);
}

/** Undefined unless it is base64, and of a text. */
export function textInBase64(run: string): string | undefined {
  // Every long word is tried, and most are not base64. An exception for each would take most of the time.
  const { length } = run.replace(/[\s=]/g, '');
  const isPadded = !run.includes('=') || run.replace(/\s/g, '').length % 4 === 0;
  const bytes = isPadded && length % 4 !== 1 && /^[A-Za-z\d+/\s]*={0,2}\s*$/.test(run) && fromBase64(run);
  if (!bytes) return undefined;
  const text = encodingOf(bytes) === 'utf-8' ? UTF8.decode(bytes).replaceAll('\0', '') : legibleText(bytes);
  return text.includes('\ufffd') || CONTROL_CHARACTER.test(text) ? undefined : text;
}

/** Neither UTF-8 nor UTF-16 text. */
export function isBinary(content: FileContent): boolean {
  if (typeof content !== 'string' && encodingOf(content) === 'utf-8') return true;
  return CONTROL_CHARACTER.test(legibleText(content));
}

/** PowerShell's `>>` appends UTF-16 with no mark, which leaves a NUL after each letter. */
export function legibleText(content: FileContent): string {
  return sourceOf('', content).text.replaceAll('\0', '');
}

/** A file that is not plain UTF-8 must stay so, since that may be what the build fails on. */
export function encodedLike(original: FileContent, text: string): FileContent {
  if (typeof original === 'string') return original.includes('\0') ? `${text}\n\0` : text;
  const encoding = encodingOf(original);
  if (encoding === 'utf-8') {
    const parts = text.split('\ufffd').map((part) => bytesOf(part));
    return Uint8Array.from(
      parts.length > 1 ? parts.flatMap((part) => [0xe9, ...part]).slice(1) : [...bytesOf(text.trimEnd()), 0xe9],
    );
  }
  const units = new DataView(new ArrayBuffer(text.length * 2));
  for (let index = 0; index < text.length; index++)
    units.setUint16(index * 2, text.charCodeAt(index), encoding === 'utf-16le');
  return new Uint8Array(units.buffer);
}

function orUndefined(decode: () => string): string | undefined {
  try {
    return decode();
  } catch {
    return undefined;
  }
}
