// Splits a kubectl command into flags and operands, as the pflag library does.
import { fail } from '../../failure.ts';
import { goQuote } from '../../go-format.ts';
import { LIMITS } from '../../limits.ts';
import { type Scalar, type Span, stringNode } from '../../yaml/node.ts';
import { spanWithin } from '../../yaml/position.ts';
import { invalidCommand } from './failures.ts';

const SHORT: Readonly<Record<string, string>> = {
  A: 'all-namespaces',
  R: 'recursive',
  c: 'containers',
  e: 'env',
  f: 'filename',
  i: 'interactive',
  k: 'kustomize',
  l: 'selector',
  n: 'namespace',
  o: 'output',
  p: 'patch',
  w: 'watch',
};

/** Those that Patchlab refuses are here too, so that they do not take the next word for their value. */
const SWITCHES = new Set(
  `all all-namespaces allow-missing-template-keys append-hash disable-compression edit force force-conflicts help
  ignore-not-found insecure-skip-tls-verify interactive list local match-server-version no-headers now openapi-patch
  output-watch-events overwrite prune record recursive resolve save-config server-print server-side show-kind show-labels
  show-managed-fields wait warnings-as-errors watch watch-only windows-line-endings`.split(/\s+/),
);

/** These take a value only after `=`. Alone, they have this one. */
const OPTIONAL = new Map([
  ['cascade', 'background'],
  ['dry-run', 'unchanged'],
  ['validate', 'strict'],
]);

export const TRUE = /^(?:1|t|T|true|True|TRUE)$/;
export const FALSE = /^(?:0|f|F|false|False|FALSE)$/;

export interface Flag {
  /** The long name, or the letter of a short flag that is not known. */
  readonly name: string;
  readonly word: Scalar;
  /** Missing where the command ends before it. */
  readonly value?: Scalar;
}

export class Flags {
  readonly given: Flag[] = [];
  readonly operands: Scalar[] = [];

  constructor(words: readonly Scalar[]) {
    for (let index = 0; index < words.length; index++) {
      const word = words[index] as Scalar;
      checkWordCount(words.length, word);
      if (word.text === '--') {
        this.operands = this.operands.concat(words.slice(index + 1));
        break;
      }
      const [prefix, long, short = ''] = /^--([^=]+)=?|^-([^-])=?/.exec(word.text) ?? [];
      if (!prefix) {
        this.operands.push(word);
        continue;
      }
      const name = long ?? SHORT[short] ?? short;
      const alone = SWITCHES.has(name) ? 'true' : OPTIONAL.get(name);
      if (alone && short && prefix.length === 2 && word.text.length > 2) {
        // Short flags combine, as in `-Rf`.
        words = words.toSpliced(index + 1, 0, stringNode(`-${word.text.slice(2)}`, word));
        this.given.push({ name, word, value: stringNode(alone, word) });
      } else if (prefix.endsWith('=') || prefix !== word.text) {
        this.given.push({ name, word, value: partOf(word, prefix.length) });
      } else {
        this.given.push({ name, word, value: alone ? stringNode(alone, word) : words[++index] });
      }
    }
  }

  all(name: string): Scalar[] {
    return this.given.flatMap((flag) => (flag.name === name && flag.value) || []);
  }

  /** The last value. An empty one counts as none. */
  get(name: string): Scalar | undefined {
    const value = this.all(name).at(-1);
    return value?.text ? value : undefined;
  }

  text(name: string, otherwise = ''): string {
    return this.get(name)?.text ?? otherwise;
  }

  integer(name: string, otherwise: number): number {
    const value = this.get(name);
    if (!value || /^[-+]?\d{1,15}$/.test(value.text)) return value ? Number(value.text) : otherwise;
    return unparsable(name, value, 'ParseInt');
  }

  isOn(name: string, otherwise = false): boolean {
    const value = this.get(name);
    if (!value || TRUE.test(value.text) || FALSE.test(value.text)) return value ? TRUE.test(value.text) : otherwise;
    return unparsable(name, value, 'ParseBool');
  }
}

function unparsable(name: string, value: Scalar, parser: string): never {
  const text = goQuote(value.text);
  return invalidCommand(
    value,
    `invalid argument ${text} for "--${name}" flag: strconv.${parser}: parsing ${text}: invalid syntax`,
  );
}

export function checkWordCount(count: number, at: Span): void {
  if (count > LIMITS.words) fail({ kind: 'limit-exceeded', at, limit: 'words' });
}

/** Part of a word, with its span. For the rest of `-p='{}'`, that includes the quotes. */
export function partOf(word: Scalar, from: number, to = word.text.length): Scalar {
  const { source, start, end, text } = word;
  const isBare = to === text.length && source?.text.startsWith(text.slice(0, from), start);
  return stringNode(text.slice(from, to), isBare ? { source, start: start + from, end } : spanWithin(word, from, to));
}

/** The parts of a word between commas. */
export function commaSeparated(word: Scalar): Scalar[] {
  checkWordCount(word.text.split(',').length, word);
  return Array.from(word.text.matchAll(/[^,]+/g), ({ 0: text, index }) => partOf(word, index, index + text.length));
}
