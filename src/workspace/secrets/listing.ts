// The list of masked values that the user reviews. It is read from the masked files, so it holds only what they need.
import type { Files, Place } from '../../engine/api.ts';
import { toBase64 } from '../../engine/exports/files.ts';
import { legibleText, throughEncodings } from './encodings.ts';
import type { Masked } from './mask.ts';
import type { Secret } from './placeholders.ts';

const PLACEHOLDERS = /masked-\d+|\b(?:99|10\d)\d{3}\b/g;

/** The place is the first one, in the user's own files. For a variable that the user gave, it is its name and line 0. */
export interface MaskedValue extends Secret, Place {
  /** It is also a name, and stays readable where it is one. */
  readonly isName: boolean;
}

export function listMasked(original: Files, { workspace, secrets, spared, pathOf }: Masked): MaskedValue[] {
  const unlisted = new Map(secrets.map((secret) => [secret.placeholder, secret]));
  const listed: MaskedValue[] = [];
  for (const [name, value] of Object.entries(workspace.variables ?? {})) {
    for (const [placeholder] of value.matchAll(PLACEHOLDERS)) {
      const secret = unlisted.get(placeholder);
      if (secret && unlisted.delete(placeholder))
        listed.push({ ...secret, file: name, line: 0, isName: spared.includes(secret.value) });
    }
  }
  for (const [file, content] of Object.entries(original)) {
    const masked = workspace.files[pathOf(file)] ?? content;
    if (masked === content) continue;
    const lines = legibleText(content).split('\n');
    const maskedLines = legibleText(masked).split('\n');
    maskedLines.forEach((maskedLine, index) => {
      throughEncodings(maskedLine.replace('\ufffd', ''), (text) => {
        for (const [placeholder] of text.matchAll(PLACEHOLDERS)) {
          const secret = unlisted.get(placeholder);
          if (!secret || !unlisted.delete(placeholder)) continue;
          // Masking may have made one line of several, which moves those below it up.
          const candidates = lines.slice(index, index + 1 + Math.max(0, lines.length - maskedLines.length));
          const line = index + 1 + Math.max(0, candidates.findIndex(holds(secret.value)));
          listed.push({ ...secret, file, line, isName: spared.includes(secret.value) });
        }
        return text;
      });
    });
  }
  return listed;
}

function holds(value: string): (line: string) => boolean {
  const start = value.slice(0, 30).split('\n')[0] as string;
  const encoded = toBase64(start).slice(0, -4) || start;
  return (line) => line.includes(start) || line.includes(encoded);
}
