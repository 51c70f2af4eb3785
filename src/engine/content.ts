import { strFromU8, strToU8 } from 'fflate';
import type { FileContent } from './api.ts';

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** Decodes valid UTF-8 to a string, keeping any byte order mark and line endings. Anything else stays as bytes. */
export function contentOf(bytes: Uint8Array): FileContent {
  try {
    return utf8.decode(bytes);
  } catch {
    return bytes;
  }
}

export function bytesOf(content: FileContent): Uint8Array {
  return typeof content === 'string' ? strToU8(content) : content;
}

export function sameContent(a: FileContent | undefined, b: FileContent | undefined): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || a.length !== b.length) return a === b;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}

export function toBase64(content: FileContent): string {
  return btoa(strFromU8(bytesOf(content), true));
}

/** Undefined for text that is not base64. */
export function fromBase64(text: string): Uint8Array | undefined {
  try {
    return strToU8(atob(text), true);
  } catch {
    return undefined;
  }
}
