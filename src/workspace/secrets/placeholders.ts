import type { FileContent } from '../../engine/api.ts';
import { bytesOf, contentOf, fromBase64, toBase64 } from '../../engine/exports/files.ts';
import { replaceCredentials } from './credentials/credentials.ts';
import { isBinary, legibleText, textInBase64, throughEncodings } from './encodings.ts';

const SECRET_VALUE = 'a Secret value';
export const COMMENT = 'a comment among Secret values';
export const BINARY = 'binary data';

const PLACEHOLDER = /^(?:masked-\d+|ENC\[masked-\d+\])$/;
/** What SOPS has encrypted stays marked as that, or a build would take the placeholder for the value. */
const ENCRYPTED = /^ENC\[(.+)\]$/s;
const NUMBER = /^[-+]?(\d+(\.\d+)?(e[-+]?\d{1,2})?|0x[\da-f]{1,15})$/i;
const FIRST_NUMBER = 99_000;
/** Switches and variables have nothing to hide, and a build depends on them. */
const HARMLESS = /^(|true|false|yes|no|on|off|null|~|\$\(\w+\)|\$\{\w+\})$/i;
/** A shorter value turns up by chance in text that has nothing to do with it. */
const SHORTEST_REPEAT = 6;
/** In a value of many lines, such as a private key: a line that could be nothing else. */
const TELLING_LINE = /^[\w+/=-]{32,}$/;

/** Masks a value part by part. */
export type Reshape = (value: string, mask: (part: string) => string) => string;

export interface Secret {
  /** For bytes: their base64. */
  readonly value: string;
  readonly what: string;
  readonly placeholder: string;
}

interface Options {
  /** Values that stay as they are. */
  readonly kept: ReadonlySet<string>;
  /** The highest number that a placeholder in the files has already. */
  readonly taken: number;
  readonly reshape?: Reshape;
}

/**
 * Gives each secret a placeholder. Equal secrets get equal ones, so that diffs and `test` operations come out as
 * before. They are numbered, because a hash could be guessed at.
 */
export class Placeholders {
  readonly secrets = new Map<string, Secret>();
  /** The placeholder for each spelling of a secret that is worth looking for in other text. */
  readonly repeats = new Map<string, string>();
  readonly #options: Options;
  /** `99001` is no secret when a later pass meets it. */
  readonly #given = new Set<string>();

  constructor(options: Options) {
    this.#options = options;
  }

  /** The space around a value stays, since a stray space or newline is often the problem. */
  text(secret: string, what = SECRET_VALUE): string {
    const core = ENCRYPTED.exec(secret)?.[1] ?? secret.trim();
    const { reshape } = this.#options;
    const masked = reshape && !HARMLESS.test(core) ? reshape(core, (part) => this.part(part)) : this.part(core, what);
    return secret.replace(core, () => masked);
  }

  /** Text that is not base64 stays so, since a server refuses it. */
  base64(encoded: string, what = SECRET_VALUE): string {
    const compact = encoded.replace(/[\r\n]/g, '');
    const bytes = compact.length % 4 === 0 && !/\s/.test(compact) && fromBase64(compact);
    if (!bytes || NUMBER.test(compact) || HARMLESS.test(compact)) return this.text(encoded, what);
    const content = contentOf(bytes);
    const masked = this.content(content, what);
    if (masked === content) return encoded;
    if (compact.length >= SHORTEST_REPEAT) this.repeats.set(compact, toBase64(masked));
    return toBase64(masked);
  }

  content(content: FileContent, what = SECRET_VALUE): FileContent {
    if (typeof content === 'string' && !content.includes('\0')) return this.text(content, what);
    const value = toBase64(content);
    const masked = this.part(value, BINARY);
    if (masked === value) return content;
    if (!isBinary(content)) this.part(legibleText(content).trim(), what);
    // Bytes that are not UTF-8 go into a ConfigMap's `binaryData`, so the placeholder must not be UTF-8 either.
    return typeof content !== 'string' ? Uint8Array.of(...bytesOf(masked), 0xff) : masked;
  }

  /** For a value with no space around it. A number stays a number. */
  part(secret: string, what = SECRET_VALUE): string {
    const isNew = !this.secrets.has(secret);
    const masked = this.once(secret, what);
    if (isNew && masked !== secret) this.#watchFor(secret, masked, what);
    return masked;
  }

  /** Like `part`, for prose, which is not looked for elsewhere. */
  once(secret: string, what: string): string {
    const { kept, taken } = this.#options;
    if (HARMLESS.test(secret) || PLACEHOLDER.test(secret) || kept.has(secret)) return secret;
    if (this.#given.has(secret)) return secret;
    const number = taken + this.secrets.size + 1;
    const placeholder = NUMBER.test(secret) ? String(FIRST_NUMBER + number) : `masked-${number}`;
    const known = this.secrets.get(secret) ?? { value: secret, what, placeholder };
    this.secrets.set(secret, known);
    this.#given.add(known.placeholder);
    return known.placeholder;
  }

  #watchFor(secret: string, masked: string, what: string): void {
    if (secret.length < SHORTEST_REPEAT) return;
    for (const spelling of spellingsOf(secret))
      if (spelling.length >= SHORTEST_REPEAT && !this.repeats.has(spelling)) this.repeats.set(spelling, masked);
    // The password in a URL, or in a file of settings, may be repeated without the rest.
    const watchForPart = (part: string): string => {
      if (part !== secret && part.length >= SHORTEST_REPEAT) this.part(part, what);
      return part;
    };
    if (what !== BINARY) throughEncodings(secret, (text) => replaceCredentials(text, watchForPart));
    const [, password] = /^[\w.@-]+:(?!\/\/)(\S*\D\S*)$/.exec(textInBase64(secret) ?? secret) ?? [];
    if (password) watchForPart(password);
  }
}

function spellingsOf(secret: string): string[] {
  if (secret.includes('\n')) return [secret, ...secret.split(/\s+/).filter((line) => TELLING_LINE.test(line))];
  const inXml = secret.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const spellings = [secret, inXml, JSON.stringify(secret).slice(1, -1), secret.replaceAll("'", "''")];
  if (secret.length > 200) return spellings;
  const inHex = [...bytesOf(secret)].map((byte) => byte.toString(16).padStart(2, '0')).join('');
  // A query has `+` for a space, and an encoder may have left some characters as they were.
  const inQuery = [secret.replaceAll(' ', '+'), new URLSearchParams({ '': secret }).toString().slice(1)];
  // The secret may itself be encoded, and be repeated as it reads.
  const decoded = [textInBase64(secret)?.trim() ?? '', new URLSearchParams(`=${secret}`).get('') ?? ''];
  return [...spellings, inHex, ...inQuery, ...decoded.filter((text) => !secret.startsWith(text))];
}
