// How well a block fits a path that a kustomization names, by its name, its content and its caption.
import { baseName, dirName } from '../../../engine/exports/files.ts';
import { memoize } from '../../../engine/exports/support.ts';
import { type Block, hasFixedPath, isFile, textOf } from './block.ts';
import { wordsIn } from './captions.ts';
import { knownKind } from './kinds.ts';

/** A path that a kustomization names. */
export interface Slot {
  readonly path: string;
  /** The kustomization's field, in lower case. */
  readonly field: string;
  readonly owner: Block;
}

interface Traits {
  /** In lower case. */
  readonly kinds: readonly string[];
  readonly name: string;
  /** From 0 to 1. */
  readonly likePatch: number;
  readonly words: ReadonlySet<string>;
  readonly captionWords: ReadonlySet<string>;
}

export const LISTS_RESOURCES = /^(resources|bases|components)$/;
const WORKLOAD = /^(deployment|statefulset|daemonset|replicaset|job|cronjob|pod)$/;
const CALLED_PATCH = /\bpatch\W*$|(^\W*|\b(the|my|this|a) )(\w+ ){0,2}patch\b/i;
const BEING_PATCHED = /\b(to|before|after|without|that|which) (the |my |I )?patch\b/i;
const LONGEST_READ = 20_000;

/** The content that each other field takes. */
const CONTENT_OF_FIELD: Readonly<Record<string, RegExp>> = {
  configmapgenerator: /^[\w.-]+ ?=/m,
  secretgenerator: /^[\w.-]+ ?=/m,
  replacements: /^[- ]*source(Value)?:/m,
  configurations: /^(nameReference|varReference|commonLabels|commonAnnotations|images|namespace|namePrefix):\n *- /m,
  transformers: /^kind: *\w+Transformer/m,
  generators: /^kind: *\w+Generator/m,
  openapi: /\bdefinitions"?:/,
};

export const traitsOf = memoize((block: Block): Traits => {
  const text = textOf(block).slice(0, LONGEST_READ);
  const kinds = [...text.matchAll(/^kind: *["']?(\w+)|"kind": *"(\w+)/gm)].map((match) =>
    match.slice(1).join('').toLowerCase(),
  );
  const captionWords = new Set(wordsIn(`${block.caption} ${block.heading}`.slice(-500)));
  const isWorkload = WORKLOAD.test(kinds[0] ?? '');
  const caption = block.caption.slice(-100);
  const signs = [
    block.sort === 'operations' || /\$patch\b/.test(text) || kinds.length === 0 ? 1 : 0,
    (CALLED_PATCH.test(caption) && !BEING_PATCHED.test(caption)) || /patch/.test(block.path ?? '') ? 0.6 : 0,
    isWorkload && !/\bimage"?:/.test(text) ? 0.3 : 0,
    isWorkload && !/\bselector"?:|kind: *(Pod|\w*Job)/.test(text) ? 0.15 : 0,
    // Of two texts that are otherwise alike, the patch is the shorter.
    0.1 / (1 + text.length / 200),
  ];
  return {
    kinds,
    name: /^ {1,4}name: *["']?([\w.-]+)|"name": *"([\w.-]+)/m.exec(text)?.slice(1).join('') ?? '',
    likePatch: Math.min(
      1,
      signs.reduce((sum, sign) => sum + sign),
    ),
    words: new Set(wordsIn(text)),
    captionWords,
  };
});

/** Whether more than its length says so. */
export function mayBePatch(block: Block): boolean {
  return isFile(block) && block.isOutput !== 'yes' && traitsOf(block).likePatch > 0.1;
}

/** Above 0 if the block can be that file. With `ignoreLabel`, a manifest or a patch goes by its content alone. */
export function fitOf(slot: Slot, block: Block, ignoreLabel: boolean): number {
  const distrusted = ignoreLabel && (LISTS_RESOURCES.test(slot.field) || slot.field.startsWith('patches'));
  const byName = distrusted ? 0 : nameFit(slot.path, block);
  if (hasFixedPath(block)) return block.path !== slot.path ? 0 : block.namedBy === 'user' ? 2000 : 1000;
  if (byName === 0) {
    const isSomethingElse = block.namedBy === 'label' || block.isOutput === 'yes';
    if ((isSomethingElse && !ignoreLabel) || !takes(slot.field, block)) return 0;
  }
  return 12 + byName + contentFit(slot, block) - (block.isOutput ? 6 : 0);
}

/** A name without a folder says nothing about the folder, so it is no better a match at the top than elsewhere. */
function nameFit(path: string, block: Block): number {
  if (baseName(block.path ?? '') !== baseName(path)) return 0;
  if (block.namedBy === 'mention') return 15;
  const dir = dirName(block.path ?? '');
  if (dir === '.') return 50;
  return block.path === path ? 100 : baseName(dir) === baseName(dirName(path)) ? 80 : 40;
}

function takes(field: string, block: Block): boolean {
  const text = textOf(block);
  // A manifest that lacks its kind may be the bug.
  const isObject =
    block.sort === 'manifest' || (block.sort === 'other' && /^(apiVersion|metadata|spec|data):/m.test(text));
  if (LISTS_RESOURCES.test(field)) return isObject;
  if (field.startsWith('patches')) return isObject || block.sort === 'operations';
  return Object.hasOwn(CONTENT_OF_FIELD, field) && Boolean(CONTENT_OF_FIELD[field]?.test(text));
}

function stemOf(path: string): string[] {
  return wordsIn(baseName(path).replace(/\.\w+$/, '')).filter((word) => word !== 'patch');
}

/** In lower case: `service` for `api-svc.yaml`. */
export function kindsNamedBy(path: string): string[] {
  const stem = stemOf(path);
  return [...stem, stem.join('')].flatMap((word) => knownKind(word)?.kind.toLowerCase() ?? []);
}

function contentFit({ path, field, owner }: Slot, block: Block): number {
  const { kinds, name, likePatch, words, captionWords } = traitsOf(block);
  const stem = stemOf(path);
  const namedKinds = kindsNamedBy(path);
  const isOfKind = kinds.some((kind) => namedKinds.includes(kind) || stem.includes(kind));
  // People also keep a StatefulSet in deployment.yaml, and a CronJob in job.yaml.
  const isAkin = [kinds, namedKinds].every((some) => some.some((kind) => WORKLOAD.test(kind)));
  const isPatch = field.startsWith('patches');
  const count = (among: (word: string) => boolean): number => stem.filter(among).length;
  return [
    isOfKind ? 8 : isAkin ? -8 : namedKinds.length > 0 && kinds.length > 0 ? -25 : 0,
    isPatch ? 12 * likePatch - 4 : LISTS_RESOURCES.test(field) ? 7 - 12 * likePatch : 0,
    isPatch && (field === 'patchesjson6902') !== (block.sort === 'operations') && field !== 'patches' ? -6 : 0,
    3 * count((word) => wordsIn(name).includes(word)),
    2 * count((word) => captionWords.has(word)),
    count((word) => words.has(word) || words.has(`${word}s`)),
    captionWords.has(baseName(dirName(path))) ? 3 : 0,
    block.heading !== '' && block.heading === owner.heading ? 2 : 0,
  ].reduce((sum, points) => sum + points);
}

/** The manifests that are worth building when nothing names them: no output, and no second text of one resource. */
export function resourcesAmong(blocks: readonly Block[]): Block[] {
  const doubt = (block: Block): number => traitsOf(block).likePatch + (block.isOutput ? 0.5 : 0);
  const manifests = blocks.filter(({ sort, isOutput }) => sort === 'manifest' && isOutput !== 'yes');
  const seen = new Set<string | undefined>();
  const kept = new Set<Block>();
  for (const block of manifests.toSorted((a, b) => doubt(a) - doubt(b))) {
    const { kinds, name } = traitsOf(block);
    const id = `${kinds[0]}/${name}`;
    if (block.namedBy === 'user' || !seen.has(block.isOutput ? kinds[0] : id)) kept.add(block);
    seen.add(id).add(kinds[0]);
  }
  return manifests.filter((block) => kept.has(block));
}

/** Gives each a file name that is not taken, in the order given. */
export function withFileNames(blocks: readonly Block[], isTaken: (name: string) => boolean): Map<string, Block> {
  const named = new Map<string, Block>();
  let copy = 1;
  for (const block of blocks) {
    const wanted = block.path ? baseName(block.path) : 'resources.yaml';
    let name = wanted;
    while (named.has(name) || isTaken(name)) name = wanted.replace(/(\.\w+)?$/, `-${++copy}$1`);
    named.set(name, block);
  }
  return named;
}
