// Reads shell commands as sh would split them. Nothing is run, and `$` expansions stay as written.

/** Offsets in the text that was read. */
export interface Extent {
  readonly start: number;
  readonly end: number;
}

export interface Command {
  readonly words: string[];
  /** Where each word is written. */
  readonly extents: Extent[];
  /** The `|`, `&&`, `||`, `;` or `&` before it. */
  readonly joinedBy?: Extent;
  /** Each redirection but a here-document, with the file that it names. */
  readonly redirections: (Extent & { operator: string; path?: string })[];
  /** Where `>` or `>>` sends the output. */
  output?: { path: string; append: boolean };
  /** The text of a here-document. */
  input?: string;
  /** Where that text is written, and whether the shell would expand `$` in it. */
  inputAt?: Extent & { expands: boolean };
}

interface HereDocument {
  readonly command: Command;
  readonly delimiter: string;
  readonly quoted: boolean;
  readonly stripTabs: boolean;
}

/** PowerShell continues a line with a backtick. */
const GAP = /(?:[ \t\r\u00a0]|[\\`][ \t\r]*\n|#.*)*/y;
const OPERATOR = /<<-?|\d?>&\d|\d?>>?|&&|\|\|?|[;&<]/y;
const BARE = /[^ \t\r\u00a0\n'"\\$;&|<>‘“]+|[$‘“]/y;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' };

/** Each way to write part of a word, and what it stands for. The curly quotes are what blogs make of straight ones. */
const PIECES: [RegExp, (inner: string) => string][] = [
  [/'([^']*)'/y, (inner) => inner],
  [/\$'((?:[^'\\]|\\.)*)'/sy, withEscapesRead],
  [/"(\$\(cat +<<-? *['"]?(\w+)['"]?\n(?:.*\n)*?\s*\2\n\s*\))"/y, (inner) => inner],
  [/"((?:[^"\\]|\\.)*)"/sy, (inner) => inner.replace(/\\(?:\n|([$`"\\]))/g, '$1')],
  [/‘([^‘\n]*)’/y, (inner) => inner.replace(/[“”]/g, '"')],
  [/“([^“\n]*)”/y, (inner) => inner],
  [/(\$\([^()\n]*\))/y, (inner) => inner],
  [/\\(\r\n|.)/sy, (inner) => (inner.endsWith('\n') ? '' : inner)],
];

export function withEscapesRead(text: string): string {
  return text.replace(/\\(?:([0-7]{1,3})|(.))/gs, (_, octal: string | undefined, letter: string) =>
    octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (ESCAPES[letter] ?? letter),
  );
}

/** The commands of the line that starts at `start`, with any lines that continue it. Undefined if a quote never closes. */
export function readCommandLine(text: string, start: number): { commands: Command[]; end: number } | undefined {
  let at = start;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (match) at += match[0].length;
    return match;
  };
  const readPiece = (): string | undefined => {
    for (const [pattern, meaning] of PIECES) {
      const match = take(pattern);
      if (match) return meaning(match[1] ?? '');
    }
    return take(BARE)?.[0];
  };
  const readWord = (): string | undefined => {
    take(GAP);
    let word: string | undefined;
    for (let piece = readPiece(); piece !== undefined; piece = readPiece()) word = (word ?? '') + piece;
    return word;
  };

  let command: Command = { words: [], extents: [], redirections: [] };
  const commands = [command];
  const pending: HereDocument[] = [];
  for (take(GAP); at < text.length && text[at] !== '\n'; take(GAP)) {
    const start = at;
    const operator = take(OPERATOR)?.[0];
    if (operator?.includes('>&')) {
      command.redirections.push({ operator, start, end: at });
      continue;
    }
    if (operator && /^[;&|]/.test(operator)) {
      command = { words: [], extents: [], redirections: [], joinedBy: { start, end: at } };
      commands.push(command);
      continue;
    }
    const from = at;
    const word = readWord();
    if (word === undefined) return undefined;
    if (operator && !operator.startsWith('<<')) command.redirections.push({ operator, path: word, start, end: at });
    if (!operator) {
      command.words.push(word);
      command.extents.push({ start, end: at });
    } else if (/^1?>/.test(operator)) command.output = { path: word, append: operator.endsWith('>>') };
    else if (operator.startsWith('<<')) {
      const quoted = /['"\\]/.test(text.slice(from, at));
      pending.push({ command, delimiter: word, quoted, stripTabs: operator === '<<-' });
    }
  }
  at++;
  for (const { command: reader, delimiter, quoted, stripTabs } of pending) {
    let body = '';
    const start = Math.min(at, text.length);
    let end = start;
    while (at < text.length) {
      const written = take(/([^\n]*)\n?/y)?.[1] ?? '';
      const line = stripTabs ? written.replace(/^\t+/, '') : written;
      if (line.trimEnd() === delimiter) break;
      body += `${line}\n`;
      end = at;
    }
    reader.inputAt = { start, end, expands: !quoted };
    reader.input = quoted ? body : body.replace(/\\(?:\n|([$`\\]))/g, '$1');
  }
  return { commands, end: at };
}

interface Arguments {
  readonly operands: string[];
  readonly options: ReadonlyMap<string, string>;
}

/** Splits words as kubectl and kustomize do. `valued` lists the options that take the next word. */
export function readArguments(words: readonly string[], valued: readonly string[]): Arguments {
  const operands: string[] = [];
  const options = new Map<string, string>();
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as string;
    const [, name, attached] = /^(--[^=]+|-\w)(?:=?(.+)|=)?$/s.exec(word) ?? [];
    if (name === undefined) operands.push(word);
    else options.set(name, attached ?? (valued.includes(name) ? (words[++index] ?? '') : 'true'));
  }
  return { operands, options };
}
