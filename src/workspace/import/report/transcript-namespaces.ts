// A transcript takes its namespaces for granted, and the page's cluster starts without them.
import type { FileContent } from '../../../engine/api.ts';
import type { Flags } from '../../../engine/exports/cluster.ts';
import { STATE_FILE } from '../../../engine/exports/files.ts';
import { type Block, textOf } from './block.ts';

const BUILT_IN = ['default', 'kube-system', 'kube-public', 'kube-node-lease'];

/** Those of the manifests in a text, which need not parse. */
export function namespacesIn(text: string): string[] {
  return Array.from(text.matchAll(/^ {2}namespace: *["']?([a-z\d-]+)/gm), ([, name]) => name as string);
}

/** Those that the commands use, unless the transcript creates them or shows that they were missing. */
export function namespacesToCreate(
  commands: readonly Flags[],
  files: ReadonlyMap<string, FileContent>,
  blocks: readonly Block[],
): string[] {
  const texts = [...files.values()].map(String);
  const used = [...commands.flatMap((flags) => flags.get('namespace')?.text ?? []), ...texts.flatMap(namespacesIn)];
  const byCommand = commands.flatMap(
    ({ operands }) => /^create (?:ns|namespace) (\S+)/.exec(operands.map(({ text }) => text).join(' '))?.[1] ?? [],
  );
  const byManifest = texts
    .flatMap((text) => text.split(/^---/m))
    .flatMap((text) => (/^kind: *["']?Namespace\b/m.test(text) && /\bname: *["']?([\w-]+)/.exec(text)?.[1]) || []);
  const missing = blocks.flatMap((block) =>
    Array.from(textOf(block).matchAll(/namespaces "([\w-]+)" not found/g), ([, name]) => name),
  );
  const inState = namespacesIn(String(files.get(STATE_FILE)));
  const settled = new Set([...BUILT_IN, ...byCommand, ...byManifest, ...missing, ...inState]);
  return [...new Set(used)].filter((name) => !settled.has(name));
}
