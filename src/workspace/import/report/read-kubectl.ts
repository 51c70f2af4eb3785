// One attempt for each `kubectl patch` command.
import type { PatchType } from '../../../engine/api.ts';
import { baseName, PATCH_FILE, RESOURCE_FILE } from '../../../engine/exports/files.ts';
import { readArguments } from '../../../engine/exports/run.ts';
import { DEFAULTS } from '../../workspace.ts';
import { type Attempt, type Block, type Call, isFile, type Layout, type Report, textOf } from './block.ts';
import { mayBePatch, traitsOf } from './fit.ts';
import { kindCalled } from './kinds.ts';

const VALUED =
  '-p --patch --patch-file --type -f --filename -n --namespace -o --output --context --kubeconfig --subresource'.split(
    ' ',
  );
const MOST_CALLS = 200;
const MOST_RESOURCES = 5;

/** A text, and the block that it is or is part of. */
interface Text {
  readonly text: string;
  readonly block?: Block;
}

export function readKubectl({ blocks, calls }: Report): Attempt[] {
  return calls
    .slice(0, MOST_CALLS)
    .map((call) => layoutsOf(call, blocks))
    .filter((layouts) => layouts.length > 0);
}

export function kubectlLayout(resource: Text, patchType: PatchType, patch: Text, server = true): Layout {
  const files = { [RESOURCE_FILE]: resource.text, [PATCH_FILE]: patch.text.replace(/(?<!\n)$/, '\n') };
  const sources = Object.entries({ [RESOURCE_FILE]: resource.block, [PATCH_FILE]: patch.block });
  return {
    workspace: { ...DEFAULTS, mode: 'kubectl', patchType, ...(server && { server }), files },
    sources: new Map(sources.filter((source): source is [string, Block] => source[1] !== undefined)),
    missing: resource.block ? [] : [RESOURCE_FILE],
    notes: resource.block ? [] : ['The report does not show the resource, so a bare one takes its place.'],
  };
}

export function whole(block: Block): Text {
  return { text: textOf(block), block };
}

/** One for each text that can be the resource. */
function layoutsOf({ words, input, after }: Call, blocks: readonly Block[]): Layout[] {
  const { operands, options } = readArguments(words.slice(1), VALUED);
  if (operands[0] !== 'patch') return [];
  const nearestFirst = [...blocks.slice(0, after).reverse(), ...blocks.slice(after)].filter(isFile);
  const find = (wanted: (block: Block) => boolean): Text | undefined => nearestFirst.filter(wanted).map(whole)[0];
  const chosen = (path: string): Text | undefined => find((block) => block.namedBy === 'user' && block.path === path);
  const named = (path: string | undefined): Text | undefined =>
    path === '/dev/stdin'
      ? { text: input ?? '' }
      : find((block) => baseName(block.path ?? '') === baseName(path ?? '/'));

  const inline = options.get('-p') ?? options.get('--patch');
  const file = options.get('--patch-file') ?? /^\$\((?:cat|Get-Content|<) *([^\s)]+)/.exec(inline ?? '')?.[1];
  const patch =
    chosen(PATCH_FILE) ??
    (file === undefined
      ? inline !== undefined && { text: inline }
      : (named(file) ??
        nearestFirst
          .filter(mayBePatch)
          .sort((a, b) => traitsOf(b).likePatch - traitsOf(a).likePatch)
          .map(whole)[0]));
  if (!patch) return [];

  const [type = '', name = 'example'] = operands.slice(1).flatMap((operand) => operand.split('/'));
  const { apiVersion, kind } = kindCalled(type);
  const ofKind = nearestFirst
    .filter((block) => block.sort === 'manifest' && block !== patch.block && block.namedBy !== 'user')
    .flatMap((block) =>
      textOf(block)
        .split(/^---\s*\n/m)
        .map((text) => ({ text, block })),
    )
    .filter(
      ({ text }) =>
        text !== patch.text && new RegExp(`\\bkind"?: *["']?${type && kind.replace(/\W/g, '')}`, 'i').test(text),
    );
  const doubt = ({ text, block }: Required<Text>): number =>
    (text.includes(name) ? 0 : 2) + (block.isOutput === 'yes' ? 1 : 0);
  const given = chosen(RESOURCE_FILE) ?? named(options.get('-f') ?? options.get('--filename'));
  const resources: Text[] = given ? [given] : ofKind.sort((a, b) => doubt(a) - doubt(b)).slice(0, MOST_RESOURCES);
  const bare = `# Paste the resource here: kubectl get ${`${type} ${name}`.replace(/\s+/g, ' ')} -o yaml\napiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: ${JSON.stringify(name).replace(/^"([a-z][\w.-]*)"$/, '$1')}\n`;
  const patchType = (['json', 'merge'] as const).find((known) => known === options.get('--type')?.toLowerCase());
  return (resources.length > 0 ? resources : [{ text: bare }]).map((resource) =>
    kubectlLayout(
      resource,
      patchType ?? 'strategic',
      patch,
      !options.has('--local') && options.get('--dry-run') !== 'client',
    ),
  );
}
