// Finds the files and the commands in a pasted report, among its prose.
import type { FileContent } from '../../engine/api.ts';
import { contentOf, fromBase64, joinPath } from '../../engine/exports/files.ts';
import { isManifestName } from './entries.ts';
import { Lines } from './lines.ts';
import { type Command, readCommandLine, withEscapesRead } from './shell.ts';

export interface Block {
  readonly path?: string;
  readonly content: FileContent;
}

/** A call of kustomize or kubectl. */
export interface Call {
  readonly words: readonly string[];
  readonly input?: string;
  readonly cwd: string;
  /** How many blocks came before it. */
  readonly after: number;
}

interface Scan {
  readonly blocks: Block[];
  readonly calls: Call[];
}

interface State extends Scan {
  cwd: string;
  readonly variables: Map<string, string>;
}

const PROMPT = /^ *(?:[$%❯>]|PS [^>\n]{1,100}>|➜ +\S+|\[?[\w.-]+@[^$#\n]{1,100}[$#%]) +(?=\S)/;
const TOOL = /^(?:\S*\/)?(kubectl|kustomize|oc|k)(?:\.exe)?$/;
/** Words that run the command after them. */
const WRAPPER = /^(?:sudo|microk8s|minikube|k3s)$/;
const COMMAND =
  /^ *(?:cat|cd|mkdir|tee|echo|printf|base64|sudo|microk8s|minikube|k3s|k|oc|\S*(?:kubectl|kustomize)(?:\.exe)?) /;
const ASSIGNMENT = /^[A-Z_]+=(\S+$|\$\(.*\)$|['"])/;
const INLINE_CALL = /`((?:kubectl|oc) [^`]*\bpatch [^`]+)`/g;
const FENCE = /^( *)(`{3,}(?!.*`)|~{3,})(.*)/;
const FILE_NAME =
  /(?<![\w./@-])(?:[\w./@-]*\.(?:ya?ml|json|env|properties|conf|txt|toml|ini)|[\w./-]+\/Kustomization)(?![\w-]|\.\w)/g;
const HEADER = /^#+ *(?:(?:file(?:name)?|path|cat):? +)?(\S+?):?\s*$/i;
const SHOWS_OUTPUT = /\b(outputs?|results?|prints|produces|renders|expected|actual)\b[^.]*$/i;

export function scan(pasted: string): Scan {
  const state: State = { blocks: [], calls: [], cwd: '.', variables: new Map() };
  scanText(plainMarkdown(pasted.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n')), state, false);
  return state;
}

/** Undoes the quoting of a whole reply, and puts a chat's fences, which touch their text, on lines of their own. */
function plainMarkdown(text: string): string {
  const isQuoted = !/^[^>\n]/m.test(text);
  const unquoted = isQuoted ? text.replace(/^> ?/gm, '') : text;
  if (/^ *```+ *$/m.test(unquoted)) return unquoted;
  return unquoted.replace(/^```(?![\w-]*$)([^`]+)```$/gm, '```\n$1\n```');
}

function scanText(text: string, state: State, fenced: boolean): void {
  const lines = new Lines(text);
  let caption = '';
  while (!lines.done) {
    const line = lines.peek();
    const fence = fenced ? null : FENCE.exec(line);
    if (fence) scanFence(lines, fence, caption, state);
    else if (scanCommand(lines, state, fenced)) caption = '';
    else if (lines.atYaml()) addYaml(lines.takeYaml(), caption, state);
    else {
      for (const [, call = ''] of line.matchAll(INLINE_CALL)) scanCommand(new Lines(call), state, true);
      caption = lines.take().trim() || caption;
      continue;
    }
    caption = '';
  }
}

function scanFence(
  lines: Lines,
  [, indent = '', marks = '', info = '']: string[],
  caption: string,
  state: State,
): void {
  lines.take();
  const body = lines.takeUntil((line) => line.trim().startsWith(marks) && /^[`~]+$/.test(line.trim()), indent.length);
  lines.take();
  // A caption that is nothing but code is a path, whatever it looks like. Our own reports are written so.
  const exact = /^(`+)(?!`) ?(.+?) ?\1$/.exec(caption)?.[2];
  const isShell = body.split('\n').some((line) => !/^\s/.test(line) && (PROMPT.test(line) || COMMAND.test(line)));
  if (exact && !COMMAND.test(exact)) state.blocks.push({ path: exact, content: body });
  else if (isShell) scanText(body, state, true);
  else addYaml(body, onlyFileName(info) ?? caption, state);
}

/** Splits the text where a `# name.yaml` line heads a file. */
function addYaml(text: string, caption: string, state: State): void {
  const parts = [{ path: onlyFileName(caption), lines: [] as string[] }];
  for (const line of text.split('\n')) {
    const name = HEADER.exec(line)?.[1];
    if (name && onlyFileName(name) === name) parts.push({ path: name, lines: [] });
    else parts.at(-1)?.lines.push(line);
  }
  for (const { path, lines } of parts) {
    const first = lines.findIndex((line) => line.trim() !== '');
    const last = lines.findLastIndex((line) => !/^(---)?$/.test(line.trim()));
    if (last < 0 || (!path && SHOWS_OUTPUT.test(caption.slice(-200)))) continue;
    state.blocks.push({ path: path && joinPath(path), content: `${lines.slice(first, last + 1).join('\n')}\n` });
  }
}

function onlyFileName(caption: string): string | undefined {
  const names = caption.length < 200 ? caption.match(FILE_NAME) : null;
  return names?.length === 1 ? names[0] : undefined;
}

function scanCommand(lines: Lines, state: State, fenced: boolean): boolean {
  const line = lines.peek();
  const prompt = PROMPT.exec(line)?.[0] ?? '';
  if (!prompt.includes('$') && !COMMAND.test(line.slice(prompt.length)) && !ASSIGNMENT.test(line)) return false;
  const read = readCommandLine(lines.text, lines.offset + prompt.length);
  if (!read) return false;
  lines.offset = read.end;
  let piped: FileContent | undefined;
  for (const command of read.commands) {
    while (WRAPPER.test(command.words[0] ?? '')) command.words.shift();
    piped = follow(command, piped, state);
  }
  const [name = '', ...operands] = read.commands[0]?.words ?? [];
  const [path] = operands;
  const ends = (next: string): boolean => PROMPT.test(next) || (!fenced && (next.trim() === '' || FENCE.test(next)));
  if (name === 'cat' && path && operands.length === 1 && read.commands.length === 1 && !read.commands[0]?.output) {
    const shown = !fenced && isManifestName(path) && lines.atYaml() ? lines.takeYaml() : lines.takeUntil(ends);
    if (shown.trim()) state.blocks.push({ path: pathOf(path, state), content: `${shown.trimEnd()}\n` });
  } else if (!operands.includes('get') && (prompt || (TOOL.test(name) && lines.atYaml()))) {
    // What a command printed is no input, unless it came from a cluster.
    if (!fenced && lines.atYaml() && lines.peek().trim()) lines.takeYaml();
    else lines.takeUntil(ends);
  }
  return true;
}

/** Notes what a command would do, and returns what it would print. */
function follow(
  { words, input, output }: Command,
  piped: FileContent | undefined,
  state: State,
): FileContent | undefined {
  const [name = '', ...operands] = words;
  const last = operands.at(-1) ?? '';
  const [, variable, value = ''] = /^(\w+)=(.*)/s.exec(name) ?? [];
  if (variable) state.variables.set(variable, expanded(value, state));
  if (name === 'cd') state.cwd = pathOf(last, state);
  if (TOOL.test(name)) {
    const content = input ?? piped;
    if (content !== undefined && operands.includes('-')) state.blocks.push({ content });
    state.calls.push({
      words: words.filter((word) => word !== '--').map((word) => substituted(word, state)),
      input: content?.toString(),
      cwd: state.cwd,
      after: state.blocks.length,
    });
    return undefined;
  }
  const printed = printedBy(name, operands, input ?? piped);
  const target = name === 'tee' ? { path: last, append: operands.includes('-a') } : output;
  if (printed === undefined || !target) return printed;
  const path = pathOf(target.path, state);
  const index = target.append ? state.blocks.findLastIndex((block) => block.path === path) : -1;
  if (index < 0) state.blocks.push({ path, content: printed });
  else state.blocks[index] = { path, content: `${state.blocks[index]?.content}${printed}` };
  return undefined;
}

function printedBy(name: string, operands: string[], input: FileContent | undefined): FileContent | undefined {
  const [first = '', ...rest] = operands;
  if (name === 'echo')
    return first === '-n'
      ? rest.join(' ')
      : first === '-e'
        ? `${withEscapesRead(rest.join(' '))}\n`
        : `${operands.join(' ')}\n`;
  if (name === 'printf') return withEscapesRead(first).replaceAll('%s', () => rest.shift() ?? '');
  if (name !== 'base64' || typeof input !== 'string') return input;
  const bytes = fromBase64(input);
  return bytes && contentOf(bytes);
}

/** Patches are often given as `"$PATCH"`, `"$(cat <<EOF …)"` or `"$(cat patch.yaml)"`. */
function substituted(word: string, state: State): string {
  const [, option = '', variable = '', script] = /^(-[\w-]+=)?\$(?:\{?(\w+)\}?|\((cat +<<.*)\))$/s.exec(word) ?? [];
  const value = script ? readCommandLine(script, 0)?.commands[0]?.input : state.variables.get(variable);
  // What `expanded` could not work out starts at the top folder.
  if (value !== undefined && !value.startsWith('/')) return option + value;
  return word.replace(/\$\((?:cat |< ?)(\S+)\)/, (written, path: string) => {
    const content = state.blocks.findLast((block) => block.path === pathOf(path, state))?.content;
    return typeof content === 'string' ? content : written;
  });
}

/** Tutorials write to `$DEMO_HOME/base`. A variable that the text does not set stands for the top folder. */
function expanded(word: string, { variables }: State): string {
  return word.replace(/^(?:\$\(.*\)|\$\{?(\w+)\}?|~)/, (_, name = '') => variables.get(name) ?? '/');
}

function pathOf(word: string, state: State): string {
  const path = expanded(word, state);
  return path.startsWith('/') ? joinPath('.', `.${path}`) : joinPath(state.cwd, path);
}
