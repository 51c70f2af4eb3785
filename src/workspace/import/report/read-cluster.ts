// A transcript of kubectl commands, as one attempt: the commands in their order, with the files that they name.

import type { FileContent } from '../../../engine/api.ts';
import { COMMANDS, Flags } from '../../../engine/exports/cluster.ts';
import { PATCH_FILE, RESOURCE_FILE, SCRIPT_FILE, STATE_FILE } from '../../../engine/exports/files.ts';
import { code, listed, shellQuote } from '../../../engine/exports/support.ts';
import { NOWHERE, type Scalar, stringNode } from '../../../engine/exports/yaml.ts';
import { DEFAULTS } from '../../workspace.ts';
import { type Attempt, type Block, type Call, type Layout, type Report, textOf } from './block.ts';
import { TranscriptFiles } from './transcript-files.ts';
import { namespacesIn, namespacesToCreate } from './transcript-namespaces.ts';

const MOST_CALLS = 200;
/** These choose a cluster, and here there is only one. */
const CONNECTION_FLAGS = /^(?:context|kubeconfig|cluster|insecure-skip-tls-verify)$/;
const FILE_FLAGS = /^(?:filename|patch-file)$/;
const FILE_CONTENTS = /^\$\((?:cat |< ?)(\S+)\)$/;

interface Command {
  readonly call: Call;
  readonly words: readonly Scalar[];
  readonly flags: Flags;
  /** `apply` or `set image`. Empty for a command that Patchlab does not run. */
  readonly name: string;
}

export function readCluster({ blocks, calls }: Report): Attempt[] {
  const isNamed = (path: string): boolean => blocks.some((block) => block.path === path && block.namedBy !== 'mention');
  if (isNamed(SCRIPT_FILE) && calls.length > 0) return [[exported(blocks)]];
  // An export of the kubectl patch mode creates its resource first.
  if (isNamed(RESOURCE_FILE) && isNamed(PATCH_FILE)) return [];
  const commands = calls
    .filter(({ words }) => !words[0]?.includes('kustomize'))
    .slice(0, MOST_CALLS)
    .map(commandOf);
  // A patch alone has a mode of its own, and so has a kustomization that is only built and applied.
  const isBuild = ({ flags }: Command): boolean =>
    flags.get('kustomize') !== undefined || flags.text('filename') === '-';
  const hasKustomization = blocks.some(({ sort }) => sort === 'kustomization');
  const writes = commands.filter((command) => isWrite(command) && !(hasKustomization && isBuild(command)));
  const isPatches = writes.every(({ name }) => name === 'patch');
  // Several patches after a `get` are steps on one object. Without it they are taken for separate tries.
  if (isPatches && (writes.length < 2 || commands[0]?.name !== 'get')) return [];
  const layout = layoutOf(commands, blocks);
  return layout.sources.size > 0 || writes.some(({ name }) => name.startsWith('create ')) ? [[layout]] : [];
}

/** Patchlab's own script or report, which has each file under its path. */
function exported(blocks: readonly Block[]): Layout {
  const named = blocks.filter(({ path, namedBy }) => path && namedBy !== 'mention');
  const sources = new Map(named.map((block) => [block.path as string, block]));
  const files = Object.fromEntries([...sources].map(([path, { content }]) => [path, content]));
  return { workspace: { ...DEFAULTS, mode: 'cluster', files }, sources, missing: [], notes: [] };
}

function commandOf(call: Call): Command {
  const words = call.words.slice(1).map((word) => stringNode(word, NOWHERE));
  const flags = new Flags(words);
  const names = [3, 2, 1].map((length) =>
    flags.operands
      .slice(0, length)
      .map(({ text }) => text)
      .join(' '),
  );
  const name = names.find((some) => COMMANDS.has(some)) ?? '';
  // Patchlab prints no tables.
  const isTable = name === 'get' && !/^(?:yaml|json|name)/.test(flags.text('output'));
  return { call, words, flags, name: isTable ? '' : name };
}

function isWrite({ name }: Command): boolean {
  return name !== '' && name !== 'get';
}

function layoutOf(commands: readonly Command[], blocks: readonly Block[]): Layout {
  const files = new TranscriptFiles(
    blocks,
    commands.map(({ call }) => call),
  );
  const first = commands.findIndex(isWrite);
  const startsAt = commands[first]?.call.after ?? 0;
  // What `kubectl get` printed is the starting state if nothing has been changed yet, and otherwise only output.
  const gets = commands.filter(({ name }) => name === 'get');
  const printedBy = new Map(gets.map((command) => [command, files.takePrintedBy(command.call)]));
  const printed = [...printedBy.values()].flat();
  // What `get` printed without `-n` is in the namespace of the author's context.
  const [context = 'default'] = [...printedBy].flatMap(([{ flags }, its]) =>
    flags.get('namespace') || flags.get('all-namespaces') || flags.get('filename')
      ? []
      : its.map(textOf).flatMap(namespacesIn),
  );
  const leftOut = new Set<string>();
  let script = '';
  for (const [index, command] of commands.entries()) {
    if (index < first && command.name === 'get') continue;
    const previous = commands[index - 1];
    const isPiped = previous?.name && previous.call.after === command.call.after && previous.flags.get('output');
    const line = command.name ? lineOf(command, files, Boolean(isPiped), context) : undefined;
    if (line === undefined) leftOut.add(code(`kubectl ${command.flags.operands[0]?.text ?? ''}`.trim()));
    else script = isPiped && / -f -( |$)/.test(line) ? `${script.trimEnd()} | ${line}\n` : `${script}${line}\n`;
  }
  const shown = [...printed, ...files.unusedManifests()].filter((block) => blocks.indexOf(block) < startsAt);
  if (shown.length > 0) files.add(STATE_FILE, shown.map(textOf).join('---\n'), ...shown);
  const namespaces = namespacesToCreate(
    commands.filter(isWrite).map(({ flags }) => flags),
    files.contents,
    blocks,
  );
  const setUp = namespaces.map((name) => `kubectl create namespace ${shellQuote(name)}\n`).join('');
  const variables = [...new Set(script.match(/\$(?:[A-Z_][A-Z\d_]+\b|\{\w+\})/g))].map(code);
  const all: Record<string, FileContent> = { [SCRIPT_FILE]: setUp + script, ...Object.fromEntries(files.contents) };
  return {
    workspace: { ...DEFAULTS, mode: 'cluster', files: all },
    sources: files.sources,
    missing: files.missing,
    notes: [
      ...(leftOut.size > 0 ? [`Left out, since Patchlab cannot run it as written: ${listed([...leftOut])}.`] : []),
      ...(setUp ? [`Added a command to create the namespace ${listed(namespaces.map(code))}.`] : []),
      ...(variables[0] ? [`Kept as text, since no value is shown: ${listed(variables)}.`] : []),
    ],
  };
}

/** The command, with each file under the name that it has in the workspace. Undefined if its input is unknown. */
function lineOf(
  { call, words, flags }: Command,
  files: TranscriptFiles,
  isPiped: boolean,
  context: string,
): string | undefined {
  const texts = new Map(words.map((word) => [word, [word.text]]));
  let namesNamespace = flags.get('namespace') !== undefined;
  for (const { name, word, value } of flags.given) {
    if (!value) continue;
    const replace = (...others: string[]): void => {
      texts.set(value, []);
      texts.set(word, others);
    };
    const [, patchFile] = (name === 'patch' && FILE_CONTENTS.exec(value.text)) || [];
    if (CONNECTION_FLAGS.test(name)) replace();
    else if (patchFile) replace('--patch-file', files.fileOf(patchFile, call));
    else if (name === 'kustomize' || /^from-(?:env-)?file$/.test(name)) files.takeNamed();
    else if (FILE_FLAGS.test(name) && !value.text.includes('://')) {
      const isInput = value.text === '-' || value.text === '/dev/stdin';
      const path = isInput ? files.inputOf(call) : files.fileOf(value.text, call);
      if (path === undefined && !isPiped) return undefined;
      namesNamespace ||= name === 'filename' && namespacesIn(String(files.contents.get(path ?? ''))).length > 0;
      replace(name === 'filename' ? '-f' : `--${name}`, path ?? '-');
    }
  }
  const namespace = context === 'default' || namesNamespace ? [] : ['-n', context];
  return ['kubectl', ...[...words.flatMap((word) => texts.get(word) ?? []), ...namespace].map(quoted)].join(' ');
}

/** `-p={}` reads better as `-p='{}'`. */
function quoted(word: string): string {
  const [, flag, value = ''] = /^(-[\w-]+=)(.+)$/s.exec(word) ?? [];
  return flag ? flag + shellQuote(value) : shellQuote(word);
}
