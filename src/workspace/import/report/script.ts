// Follows what a report's commands would do: the files that they write, and the tools that they call.
import type { FileContent } from '../../../engine/api.ts';
import { contentOf, fromBase64, joinPath } from '../../../engine/exports/files.ts';
import { type Command, readCommandLine, withEscapesRead } from '../../../engine/exports/run.ts';
import type { Block, Call } from './block.ts';
import { blockOf } from './split.ts';

export interface State {
  readonly blocks: Block[];
  readonly calls: Call[];
  readonly variables: Map<string, string>;
  cwd: string;
}

export const TOOL = /^(?:\S*\/)?(kubectl|kustomize|oc|k)(?:\.exe)?$/;
const NO_CAPTION = { caption: '', heading: '' };

/** Notes what a command would do, and returns what it would print. */
export function follow(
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
    if (content !== undefined && operands.includes('-')) state.blocks.push(blockOf(content, NO_CAPTION));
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
  const content = index < 0 ? printed : `${state.blocks[index]?.content}${printed}`;
  state.blocks[index < 0 ? state.blocks.length : index] = blockOf(content, { ...NO_CAPTION, path, namedBy: 'command' });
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

export function pathOf(word: string, state: State): string {
  const path = expanded(word, state);
  return path.startsWith('/') ? joinPath('.', `.${path}`) : joinPath(state.cwd, path);
}
