// Reads a script into lines of commands. Whatever only a shell could work out is refused by name.
import { attempt, fail, Stop } from '../../failure.ts';
import { LIMITS } from '../../limits.ts';
import { type Command, type Extent, readCommandLine } from '../../shell.ts';
import { code } from '../../words.ts';
import { type Scalar, type Source, type Span, scalar, stringNode } from '../../yaml/node.ts';
import { unsupported } from './failures.ts';

export interface ScriptCommand {
  /** Each is a string with its span in the script, quotes included. There is at least one. */
  readonly words: readonly Scalar[];
  /** `|`, `&&`, `||` or `;`. */
  readonly joinedBy: string;
  /** Its style is `literal`. */
  readonly hereDocument?: Scalar;
  /** The file after `<`. */
  readonly inputFile?: Scalar;
}

export interface Line {
  readonly at: Span;
  readonly commands: readonly ScriptCommand[] | Stop;
}

/** `"$(cat FILE)"`, the one substitution that is supported: the Kubernetes docs pass patches this way. */
const FILE_CONTENTS = /^(?:-p|--patch)?=?"\$\(cat +([\w./-]+)\)"$/;

const EXPANSION = /\$(?:\{[^}\n]{0,40}\}|\([^)\n]{0,40}\)|[A-Za-z_]\w{0,40}|[\d@*#?$!({-])|`/;
const PROMPT = /\ufeff?[ \t]*(?:\$[ \t]+)?/y;

export function linesOf(source: Source): Line[] {
  const { text } = source;
  const lines: Line[] = [];
  let count = 0;
  for (let start = 0; start < text.length; ) {
    PROMPT.lastIndex = start;
    start += PROMPT.exec(text)?.[0].length ?? 0;
    const read = readCommandLine(text, start);
    const end = read?.end ?? (text.indexOf('\n', start) + 1 || text.length);
    const at = { source, start, end: start + text.slice(start, end).trimEnd().length };
    start = end;
    const commands = attempt(() => commandsOf(read?.commands ?? fail({ kind: 'command-quote-unclosed', at }), source));
    if (commands instanceof Stop || commands.length > 0) lines.push({ at, commands });
    count += commands instanceof Stop ? 1 : commands.length;
    if (count > LIMITS.commands) fail({ kind: 'limit-exceeded', at, limit: 'commands' });
  }
  return lines;
}

function commandsOf(commands: readonly Command[], source: Source): ScriptCommand[] {
  const spanOf = ({ start, end }: Extent): Span => ({ source, start, end });
  const written = ({ start, end }: Extent): string => source.text.slice(start, end);
  return commands.flatMap(({ words, extents, joinedBy: joint, redirections, input, inputAt }) => {
    const joinedBy = joint ? written(joint) : ';';
    if (joint && (joinedBy === '&' || (words.length === 0 && joinedBy !== ';'))) {
      unsupported(spanOf(joint), `${code(joinedBy)} at the end of a command`);
    }
    const output = redirections.find(({ operator }) => operator !== '<');
    if (output) unsupported(spanOf(output), `the redirection ${code(output.operator)}`);
    for (const extent of extents) checkWord(written(extent), spanOf(extent));
    if (inputAt?.expands) checkExpansions(written(inputAt).replace(/\\./gs, '  '), spanOf(inputAt));
    if (words.length === 0) return [];
    const file = redirections.at(-1);
    return {
      words: extents.map((extent, index) => stringNode(words[index] as string, spanOf(extent))),
      joinedBy,
      hereDocument: inputAt && scalar(input ?? '', 'str', 'literal', spanOf(inputAt)),
      inputFile: file && stringNode(file.path ?? '', spanOf(file)),
    };
  });
}

const QUOTED = /\\.|\$'(?:[^'\\]|\\.)*'|'[^']*'|"(?:[^"\\]|\\.)*"/gs;

/** The file of a word that is written `"$(cat FILE)"`. Between single quotes, that is only text. */
export function substitutedFile({ source, start, end }: Span): string | undefined {
  return FILE_CONTENTS.exec(source?.text.slice(start, end) ?? '')?.[1];
}

function checkWord(written: string, at: Span): void {
  if (substitutedFile(at)) return;
  const blank = (text: string): string => ' '.repeat(text.length);
  const inDoubleQuotes = (text: string): string => (text[0] === '"' ? text.replace(/\\./gs, blank) : blank(text));
  checkExpansions(written.replace(QUOTED, inDoubleQuotes), at);
  const bare = written.replace(QUOTED, blank);
  if (/[‘’“”]/.test(bare)) unsupported(at, 'curly quotes, which a shell does not take for quotes');
  if (/[()]/.test(bare)) unsupported(at, 'parentheses outside quotes');
  if (/\{[^{},]*,[^{}]*\}/.test(bare)) unsupported(at, 'a comma between braces outside quotes, which a shell expands');
}

function checkExpansions(text: string, { source, start }: Span): void {
  const found = EXPANSION.exec(text);
  if (!found) return;
  const at = { source, start: start + found.index, end: start + found.index + found[0].length };
  unsupported(at, found[0] === '`' ? 'a command between backticks' : `the shell expansion ${code(found[0])}`);
}
