// Finds the blocks and the commands in a pasted report, among its prose. Every line of code ends up in a block.
import type { FileContent } from '../../../engine/api.ts';
import { joinPath } from '../../../engine/exports/files.ts';
import { type Command, readCommandLine } from '../../../engine/exports/run.ts';
import { isManifestName } from '../entries.ts';
import type { Block, Report } from './block.ts';
import { headerName, isHeading, nameIn } from './captions.ts';
import { Lines } from './lines.ts';
import { TREE_LINE } from './listing.ts';
import { withNamesBelow } from './names-below.ts';
import { errorInProse, isError } from './quoted-error.ts';
import { follow, pathOf, type State, TOOL } from './script.ts';
import { blockOf, SHARE_LINK, type Surroundings, splitCode } from './split.ts';

interface Scan extends State {
  caption: string;
  heading: string;
  /** Patchlab's own reports show each file exactly, under its path. */
  readonly isOwnReport: boolean;
}

const PROMPT =
  /^ *(?:[$%❯>λ]|PS [^>\n]{1,100}>|➜ +\S+(?: git:\S+(?: ✗)?)?|\[?[\w.-]+@[^$#\n]{1,100}[$#%]|~\S* ?[$%❯]) +(?=\S)/;
/** Words that run the command after them. */
const WRAPPER = /^(?:sudo|microk8s|minikube|k3s)$/;
const COMMAND =
  /^ *(?:(?:cat|cd|mkdir|tee|echo|printf|base64|sudo|microk8s|minikube|k3s|k|oc|\S*(?:kubectl|kustomize)(?:\.exe)?) |(?:tail|head) -|tree(?: \S+)?$)/;
const SHOWS_FILE = /^(?:cat|bat|less|more|type|Get-Content|head|tail|yq)$/;
const ASSIGNMENT = /^[A-Z_]+=(\S+$|\$\(.*\)$|['"])/;
const INLINE_CALL = /`((?:kubectl|oc|kustomize) (?:[^`]*\b(?:patch|build|kustomize)|apply -k) [^`]+)`/g;
const FENCE = /^( *)(`{3,}(?!.*`)|~{3,})(.*)/;
/** Code between single backticks, over several lines. */
const LONG_SPAN = /^()(`)([-\w][^`]*:[^`]*)$/;

export function scan(pasted: string): Report {
  const state: Scan = {
    blocks: [],
    calls: [],
    cwd: '.',
    variables: new Map(),
    caption: '',
    heading: '',
    isOwnReport: pasted.includes('Reproduced with Patchlab'),
  };
  const lines = new Lines(plainMarkdown(withoutLaterPrompts(pasted.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n'))));
  const linesBelow = new Map<Block, string>();
  while (!lines.done) {
    if (scanCode(lines, state)) state.caption = '';
    else {
      const [line, last] = [lines.take().trim(), state.blocks.at(-1)];
      if (line && last && !linesBelow.has(last)) linesBelow.set(last, line);
      scanProse(line, state);
    }
  }
  return { ...state, blocks: withNamesBelow(state.blocks, linesBelow) };
}

/** A terminal starts the further lines of a command with `> `, or in zsh with `heredoc> ` and the like. */
function withoutLaterPrompts(text: string): string {
  let isInCommand = false;
  const lines = text.split('\n').map((line) => {
    const prompt = isInCommand ? /^(?:[a-z]+ ){0,3}[a-z]*>(?: |$)/.exec(line)?.[0] : undefined;
    if (prompt === undefined) isInCommand = PROMPT.test(line) && !/^ *>/.test(line) && /<<|\\$|['"]/.test(line);
    return line.slice(prompt?.length);
  });
  return lines.join('\n');
}

/** Undoes the quoting of a reply, and gives the code blocks of chats, Jira and HTML a fence on lines of its own. */
function plainMarkdown(text: string): string {
  const isQuoted = !/^[^>\n]/m.test(text) || /^> ?```/m.test(text);
  const unquoted = isQuoted ? text.replace(/^> ?/gm, '') : text;
  if (/^ *```+ *$/m.test(unquoted)) return unquoted;
  return unquoted
    .replace(/^```(?![\w-]*$)([^`]+)```$/gm, '```\n$1\n```')
    .replace(/^\{(?:code|noformat)(?::(.*))?\} *$/gm, '```$1')
    .replace(/^<pre>(?:<code[^>\n]*>)?\n?/gm, '```\n')
    .replace(/\n?(?:<\/code>)?<\/pre>$/gm, '\n```');
}

function scanProse(line: string, state: Scan): void {
  const around = { caption: state.caption, heading: state.heading };
  for (const [, call = ''] of line.matchAll(INLINE_CALL)) scanCommand(new Lines(call), state, true);
  for (const content of line.split(/\s/).filter((word) => SHARE_LINK.test(word)))
    state.blocks.push({ ...around, sort: 'link', content });
  const error = errorInProse(line);
  if (error) state.blocks.push({ ...around, sort: 'error', content: error });
  if (error || !/\w/.test(line.replace(/<\/?\w+>/g, ''))) return;
  state.caption = line;
  if (isHeading(line)) state.heading = line;
}

/** False at a line of prose. */
function scanCode(lines: Lines, state: Scan): boolean {
  const line = lines.peek();
  const fence = FENCE.exec(line) ?? LONG_SPAN.exec(line);
  const labelled = headerName(state.caption);
  if (fence) scanFence(lines, fence, state);
  else if (TREE_LINE.test(line)) {
    const content = lines.takeUntil((next) => !TREE_LINE.test(next));
    state.blocks.push({ ...surroundings(state), sort: 'listing', content });
  } else if (labelled && !isManifestName(labelled) && /^\s*[\w.-]+ ?=/.test(line)) {
    addCode(lines.takeUntil(endsParagraph), state);
  } else if (scanCommand(lines, state, false)) return true;
  else if (line.trim() && lines.atYaml()) addCode(lines.takeYaml(), state);
  else return false;
  return true;
}

function scanFence(lines: Lines, [, indent = '', marks = '', info = '']: string[], state: Scan): void {
  const body = takeFenced(lines, indent.length, marks, info);
  // A caption that is nothing but code is a path, whatever it looks like.
  const span = /^(`+)(?!`) ?(.+?) ?\1$/.exec(state.caption)?.[2];
  const path = span && !COMMAND.test(span) && !isError(span) ? span : undefined;
  if (path && state.isOwnReport) {
    state.blocks.push(blockOf(body, { ...surroundings(state), path, namedBy: 'label' }));
    return;
  }
  // Root's prompt looks like a comment.
  const code = new Lines(
    /^# cat /m.test(body) ? body.replace(/^#(?= (?:cat|kustomize|kubectl|tree|ls)\b)/gm, '$') : body,
  );
  const title = nameIn(isFirstLine(info) ? '' : info).path ?? path;
  const named = title ? ({ path: joinPath(title), namedBy: title.includes('.') ? 'label' : 'mention' } as const) : {};
  const isScript = /^(sh|bash|shell|zsh)\b/.test(info) || /^(cat|kubectl|mkdir) /m.test(body);
  while (!code.done) {
    if (startsCommand(code.peek()) && scanCommand(code, state, true)) continue;
    addCode(`${code.take()}\n${code.takeUntil(startsCommand)}`, state, named);
  }

  function startsCommand(line: string): boolean {
    return !/^\s/.test(line) && (PROMPT.test(line) || COMMAND.test(line) || (isScript && ASSIGNMENT.test(line)));
  }
}

/** People also write the first and the last line of the code right next to the backticks. */
function takeFenced(lines: Lines, indent: number, marks: string, info: string): string {
  lines.take();
  const touches = (line: string): boolean =>
    line.trimEnd().endsWith(marks) &&
    line.indexOf(marks[0] as string) === line.trimEnd().length - marks.length &&
    !/^\s*#/.test(line);
  const isAlone = (line: string): boolean => line.trim().startsWith(marks) && /^[`~]+$/.test(line.trim());
  const body = lines.takeUntil((line) => isAlone(line) || touches(line), indent);
  const last = lines.take();
  const end = isAlone(last) || last === '' ? '' : `${last.trimEnd().slice(indent, -marks.length)}\n`;
  return `${isFirstLine(info) ? `${info.trim()}\n` : ''}${body}${end}`;
}

function isFirstLine(info: string): boolean {
  return /^ ?(?:(?:- )?\w+:(?: |$)|[#$] )/.test(info);
}

function surroundings({ caption, heading }: Scan): Surroundings {
  return { caption, heading, ...nameIn(caption) };
}

function addCode(text: string, state: Scan, known: Partial<Surroundings> = {}): void {
  for (const block of splitCode(text, { ...surroundings(state), ...known })) state.blocks.push(block);
}

function endsParagraph(line: string): boolean {
  return line.trim() === '' || PROMPT.test(line) || FENCE.test(line);
}

function scanCommand(lines: Lines, state: Scan, fenced: boolean): boolean {
  const line = lines.peek();
  const prompt = PROMPT.exec(line)?.[0] ?? '';
  const isCommand = /[$❯➜]/.test(prompt) || COMMAND.test(line.slice(prompt.length)) || ASSIGNMENT.test(line);
  // "kustomize build fails with:" is a sentence.
  if (!isCommand || (!fenced && !prompt && /^[\w ,.]+:\s*$/.test(line))) return false;
  const read = readCommandLine(lines.text, lines.offset + prompt.length);
  if (!read) return false;
  const content = lines.text.slice(lines.offset + prompt.length, read.end);
  lines.offset = read.end;
  const blocksBefore = state.blocks.length;
  let piped: FileContent | undefined;
  for (const command of read.commands) {
    while (WRAPPER.test(command.words[0] ?? '')) command.words.shift();
    piped = follow(command, piped, state);
  }
  const shown = fileShownBy(read.commands, state);
  // A command that writes or shows a file is seen as that file.
  if (!shown && state.blocks.length === blocksBefore)
    state.blocks.push({ sort: 'command', content, caption: state.caption, heading: state.heading });

  const [name = '', ...operands] = read.commands[0]?.words ?? [];
  // What came from a cluster can be an input.
  const isOutput = TOOL.test(name) && !operands.includes('get') ? 'yes' : undefined;
  const printed = { caption: '', path: shown, namedBy: shown ? 'label' : undefined, isOutput } as const;
  if (fenced) {
    const ends = (next: string): boolean =>
      PROMPT.test(next) || (!prompt && (COMMAND.test(next) || ASSIGNMENT.test(next)));
    addCode(lines.takeUntil(ends), state, printed);
  } else if (lines.peek().trim() && lines.atYaml()) addCode(lines.takeYaml(), state, printed);
  else if (shown || (prompt && isOutput)) addCode(lines.takeUntil(endsParagraph), state, printed);
  return true;
}

function fileShownBy([first, ...rest]: readonly Command[], state: State): string | undefined {
  const [name = '', ...operands] = first?.words ?? [];
  const [path, other] = operands.filter((word) => !/^[-+]|^\d+$|^\.$/.test(word));
  const showsOne = SHOWS_FILE.test(name) && path && !other && !path.includes('*') && !rest[0] && !first?.output;
  return showsOne ? pathOf(path, state) : undefined;
}
