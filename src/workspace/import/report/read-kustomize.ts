// One attempt for each kustomization that no other lists.
import { baseName, dirName, isKustomization, joinPath } from '../../../engine/exports/files.ts';
import { readArguments } from '../../../engine/exports/run.ts';
import type { BuildFlags, Workspace } from '../../workspace.ts';
import { arrange, type Liberties, referencesOf } from './arrange.ts';
import { type Attempt, type Block, type Call, hasFixedPath, type Layout, type Report, textOf } from './block.ts';
import { folderIn } from './captions.ts';
import { listedPaths } from './listing.ts';

type Build = Pick<Workspace, 'dir' | 'flags'>;

const MOST_ROOTS = 100;
const MOST_SECOND_CHOICES = 8;

export function readKustomize({ blocks, calls }: Report): Attempt[] {
  const builds = calls.flatMap(readBuildCall);
  const listed = new Set(blocks.flatMap((block) => (block.sort === 'listing' && listedPaths(textOf(block))) || []));
  const isAsked = (dir: string): boolean => builds.some((build) => build.dir === dir);
  const roots = blocks.filter(({ sort }) => sort === 'kustomization');
  const asked = roots.filter(({ path = '' }) => dirName(path) !== '.' && isAsked(dirName(path)));
  const layouts = new Map<Block, Layout>();
  const listedByOthers = new Set<Block>();
  // One that climbs out of its folder is an overlay, and an overlay mostly follows its base.
  const likeliestFirst = roots.toReversed().sort((a, b) => Math.sign(climbOf(b)) - Math.sign(climbOf(a)));
  for (const root of new Set([...asked, ...likeliestFirst])) {
    if (layouts.size >= MOST_ROOTS || (listedByOthers.has(root) && !asked.includes(root))) continue;
    const layout = arrange(root, folderOf(root, listed, builds), blocks);
    layouts.set(root, layout);
    for (const block of reachedFrom(layout)) if (block !== root) listedByOthers.add(block);
  }
  const topLevel = roots.filter((root) => layouts.has(root) && (asked.includes(root) || !listedByOthers.has(root)));
  const rank = ({ workspace, missing, notes }: Layout): number =>
    (isAsked(workspace.dir) ? 1 : 0) + (missing.length + notes.length === 0 ? 2 : 0);
  return (topLevel.length > 0 ? topLevel : [...layouts.keys()])
    .map((root) => ({ root, first: layouts.get(root) as Layout }))
    .sort((a, b) => rank(b.first) - rank(a.first))
    .map(function* ({ root, first }) {
      const { dir } = first.workspace;
      const flags = (builds.find((build) => build.dir === dir) ?? builds[0])?.flags ?? {};
      const withFlags = (layout: Layout): Layout => ({ ...layout, workspace: { ...layout.workspace, flags } });
      yield withFlags(first);
      for (const liberties of otherLiberties(first, root)) {
        const asWritten = liberties.labels === 'keep' && root.path?.includes('/') ? dirName(root.path) : dir;
        const layout = arrange(root, asWritten, blocks, liberties);
        yield withFlags(layout);
        if (layout.missing.length > 0)
          yield withFlags(arrange(root, asWritten, blocks, { ...liberties, fillMissing: true }));
      }
    });
}

function otherLiberties({ sources }: Layout, root: Block): Liberties[] {
  const doubtful = [...sources].filter(([, block]) => block !== root && block.namedBy !== 'user');
  doubtful.sort(([, a], [, b]) => Number(Boolean(a.path)) - Number(Boolean(b.path)));
  const secondChoices = doubtful.slice(0, MOST_SECOND_CHOICES).map((without) => ({ without }));
  return [{ labels: 'keep' }, { labels: 'ignore' }, {}, ...secondChoices];
}

/** The kustomizations that the built one lists, directly or not. */
function reachedFrom({ workspace, sources }: Layout): Block[] {
  const byFolder = new Map(
    [...sources].flatMap(([path, block]) => (isKustomization(path) ? [[dirName(path), block]] : [])),
  );
  const dirs = new Set([workspace.dir]);
  for (const dir of dirs) {
    const block = byFolder.get(dir);
    for (const { path } of block ? referencesOf(block) : []) dirs.add(joinPath(dir, path));
  }
  return [...dirs].flatMap((dir) => byFolder.get(dir) ?? []);
}

/** How many folders its entries go up. */
function climbOf(root: Block): number {
  const climbs = referencesOf(root).map(({ path }) => joinPath(path).split('/').lastIndexOf('..') + 1);
  return climbs.reduce((most, climb) => Math.max(most, climb), 0);
}

/** By its path, else by a listing, its caption or the build command. It is deep enough for what the entries climb. */
function folderOf(root: Block, listed: ReadonlySet<string>, builds: readonly Build[]): string {
  const written = dirName(root.path ?? '');
  const climb = Math.min(climbOf(root), 8);
  if (hasFixedPath(root) || climb === 0) return written;
  const hints = [folderIn(root), ...builds.map(({ dir }) => dir)].filter(
    (dir) => dir && /^[\w-]/.test(dir),
  ) as string[];
  const points = (dir: string): number =>
    referencesOf(root).filter(({ path }) => listed.has(joinPath(dir, path))).length +
    (hints.some((hint) => baseName(hint) === baseName(dir)) ? 1.5 : 0);
  const inListing = [...listed].filter(isKustomization).map(dirName);
  const [best] = inListing.filter((dir) => points(dir) > 0).sort((a, b) => points(b) - points(a));
  const named = builds.find(({ dir }) => hints[0] && baseName(dir) === hints[0])?.dir ?? hints[0];
  const dir = written !== '.' ? written : (best ?? named ?? (climb > 1 ? 'main' : 'overlay'));
  const names = dir.split('/').filter((name) => name !== '.');
  if (names.length < climb) names.unshift(names[0] === 'overlays' ? 'app' : 'overlays');
  return joinPath(...names);
}

function readBuildCall({ words, cwd }: Call): Build[] {
  const valued = ['--load-restrictor', '--reorder', '-o', '--output', '-k', '-n'];
  const { operands, options } = readArguments(words.slice(1), valued);
  const dir = /^(build|kustomize)$/.test(operands[0] ?? '') ? (operands[1] ?? '.') : options.get('-k');
  const flags: BuildFlags = {};
  if (options.get('--load-restrictor') === 'LoadRestrictionsNone') flags.loadRestrictor = 'LoadRestrictionsNone';
  const reorder = options.get('--reorder');
  if (reorder === 'none' || reorder === 'legacy') flags.reorder = reorder;
  if (options.get('--enable-managedby-label') === 'true') flags.enableManagedbyLabel = true;
  return dir === undefined ? [] : [{ dir: joinPath(cwd, dir), flags }];
}
