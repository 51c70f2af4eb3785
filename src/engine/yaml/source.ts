import type { FileContent } from '../api.ts';
import { memoize } from '../memoize.ts';
import type { Scalar, Source } from './node.ts';

/** go-yaml reads a file as UTF-16 if it starts with a UTF-16 byte order mark. */
export function encodingOf(bytes: Uint8Array | undefined): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if (bytes?.[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  return bytes?.[0] === 0xfe && bytes[1] === 0xff ? 'utf-16be' : 'utf-8';
}

export function sourceOf(file: string, content: FileContent): Source {
  if (typeof content === 'string') return { file, text: content };
  const encoding = encodingOf(content);
  const text = new TextDecoder(encoding, { ignoreBOM: true }).decode(content);
  return encoding === 'utf-8' && !text.includes('\ufffd') ? { file, text } : { file, text, bytes: content };
}

/** The YAML inside a string, such as an inline patch. The same string gives the same Source, so it is read once. */
export const inlineSource = memoize(
  (host: Scalar): Source => ({ file: host.source?.file ?? '', text: host.text, host }),
);
