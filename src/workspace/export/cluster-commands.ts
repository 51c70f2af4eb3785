// The commands that repeat a run on a real cluster.

import type { Request } from '../../engine/exports/cluster.ts';
import {
  Flags,
  isSupported,
  type Line,
  linesOf,
  type ScriptCommand,
  substitutedFile,
} from '../../engine/exports/cluster.ts';
import { joinPath, PATCH_FILE, RESOURCE_FILE, SCRIPT_FILE, STATE_FILE, textIn } from '../../engine/exports/files.ts';
import { Stop, shellQuote } from '../../engine/exports/support.ts';
import type { Trace } from '../../engine/exports/trace.ts';
import { getIn, type MapNode, type Scalar, writeYaml } from '../../engine/exports/yaml.ts';
import { hereDocument, withInput } from './here-document.ts';

const WARNING = '# This changes the cluster of your current context. Use a scratch cluster.';

export function clusterCommands({ input, cluster }: Trace): string {
  const state = cluster?.start?.requests ?? [];
  if (input.tool === 'kubectl') {
    // Only an object that these commands have created is patched, and deleted again.
    const patch = `kubectl patch -f ${RESOURCE_FILE} --type ${input.type} --patch-file ${PATCH_FILE} -o yaml`;
    return [
      WARNING,
      ...namespacesFor(state),
      `kubectl create -f ${RESOURCE_FILE} >&2 && (`,
      `trap 'kubectl delete -f ${RESOURCE_FILE} >&2' EXIT`,
      patch,
      ')',
    ].join('\n');
  }
  // The engine reads a script only as far as a limit, and `linesOf` would stop there too.
  const lines = cluster?.commands.length ? linesOf({ file: SCRIPT_FILE, text: textIn(input.files, SCRIPT_FILE) }) : [];
  const texts = lines.map((line) => lineText(line, Object.hasOwn(input.files, STATE_FILE)));
  return [WARNING, ...namespacesFor(state), ...creating(state), ...state.flatMap(owning), ...texts].join('\n');
}

/** Those that the starting state uses without holding them. */
function namespacesFor(state: readonly Request[]): string[] {
  const held = state.flatMap(({ target }) => (target.kind.kind === 'Namespace' ? target.name : []));
  return [...new Set(state.map(({ target }) => target.namespace))]
    .filter((name) => !['', 'default', 'kube-system', ...held].includes(name))
    .map((name) => `kubectl create namespace ${shellQuote(name)} >&2`);
}

/** If the objects exist, this may be the cluster that they were copied from, so the script ends. */
function creating(state: readonly Request[]): string[] {
  if (state.length === 0) return [];
  const isDefinition = ({ target }: Request): boolean => target.kind.kind === 'CustomResourceDefinition';
  if (!state.some((request) => isDefinition(request) || request.target.kind.kind === 'Namespace'))
    return [`kubectl create -f ${STATE_FILE} >&2 || exit`];
  // The requests are in the order that the objects depend on one another, and the file may not be.
  return state.flatMap((request) => {
    const { redirection, body } = hereDocument(writeYaml(request.manifest as MapNode));
    const wait = `kubectl wait --for condition=Established ${shellQuote(`crd/${request.target.name}`)} >&2`;
    return [`kubectl create -f - ${redirection} >&2 || exit${body}`, ...(isDefinition(request) ? [wait] : [])];
  });
}

/** `kubectl create` takes every field for itself. This gives them back to their managers. */
function owning({ target: { kind, namespace, name }, manifest, options, written }: Request): string[] {
  const { managedFields } = written?.after.object.metadata ?? {};
  if (!managedFields || (options.manager === 'kubectl-create' && !getIn(manifest, ['metadata', 'managedFields'])))
    return [];
  const [, group] = /^(.*)\//.exec(kind.apiVersion) ?? [];
  const subject = [`${kind.plural}${group ? `.${group}` : ''}/${name}`, ...(namespace ? ['-n', namespace] : [])];
  const command = `kubectl patch ${subject.map(shellQuote).join(' ')} --type merge --patch-file /dev/stdin >/dev/null`;
  return [withInput(command, `${JSON.stringify({ metadata: { managedFields } })}\n`)];
}

/** A script can come in a link, so its text is never run: each command is written again from its words. */
function lineText({ at, commands }: Line, hasState: boolean): string {
  if (commands instanceof Stop || !commands.every(isSupported) || commands.some(readsOutside)) {
    const [first = ''] = at.source?.text.slice(at.start, at.end).split(/\p{Cc}/u, 1) ?? [];
    return `# Left out, since Patchlab does not run it: ${first}`;
  }
  const heads = commands.map((command, index) => (index > 0 ? ` ${command.joinedBy} ` : '') + headOf(command));
  const bodies = commands.map((command) => (command.hereDocument ? hereDocument(command.hereDocument.text).body : ''));
  const text = [...heads, ...bodies].join('');
  return hasState && commands.some(readsTopFolder) ? withoutState(text) : text;
}

function readsTopFolder({ words: [, ...words] }: ScriptCommand): boolean {
  const paths = new Flags(words).all('filename').flatMap(({ text }) => text.split(','));
  return paths.some((path) => joinPath('.', path) === '.');
}

/** In the page, the starting state is not one of the folder's manifests. kubectl skips a file with another ending. */
function withoutState(command: string): string {
  const aside = `${STATE_FILE}.aside`;
  return `mv ${STATE_FILE} ${aside} && (\ntrap 'mv ${aside} ${STATE_FILE}' EXIT\n${command}\n)`;
}

const PATH_FLAGS = /^(?:filename|kustomize|patch-file|from-file)$/;
/** An absolute path, one that climbs, a URL or a Git address. kubectl drops the quotes around an item of a list. */
const OUTSIDE = /^(?:[/"]|\.\.(?:\/|$)|[^/]*[:@]|github\.com\/)/i;

/** The page shows nothing of what such a command would print or send to the cluster. */
function readsOutside({ words: [program, ...words], inputFile }: ScriptCommand): boolean {
  const inFlags = new Flags(words).given.flatMap(({ name, value }) =>
    value && PATH_FLAGS.test(name) ? [value.text, ...value.text.split(/[,=]/)] : [],
  );
  const inWords = words.flatMap((word) => (program?.text === 'cat' ? word.text : (substitutedFile(word) ?? [])));
  return [...inFlags, ...inWords, inputFile?.text ?? ''].some(
    (path) => OUTSIDE.test(path) || OUTSIDE.test(joinPath('.', path)),
  );
}

function headOf({ words: [program, ...words], hereDocument: input, inputFile }: ScriptCommand): string {
  const redirections = input
    ? [hereDocument(input.text).redirection]
    : inputFile
      ? ['<', shellQuote(inputFile.text)]
      : [];
  return [program?.text === 'cat' ? 'cat' : 'kubectl', ...words.map(wordText), ...redirections].join(' ');
}

function wordText(word: Scalar): string {
  return substitutedFile(word) ? (word.source?.text.slice(word.start, word.end) ?? '') : shellQuote(word.text);
}
