// Turns a pasted report into workspaces: one for each kustomization or `kubectl patch` command that it tries.
import type { FileContent } from '../../engine/api.ts';
import { baseName, dirName, isKustomization, joinPath } from '../../engine/exports/files.ts';
import { kustomizationPaths, type PathEntry } from '../../engine/exports/project.ts';
import { memoize } from '../../engine/exports/support.ts';
import { sourceOf } from '../../engine/exports/yaml.ts';
import { confined } from '../confine.ts';
import { Refusal, sizeGuard } from '../refusal.ts';
import { type BuildFlags, DEFAULTS, type Workspace } from '../workspace.ts';
import { resourcesField, type Sort, sortOf } from './classify.ts';
import { kubectlWorkspace, readKubectlCall } from './kubectl-call.ts';
import { type Block, type Call, scan } from './scan.ts';
import { readArguments } from './shell.ts';

interface Piece extends Block {
  readonly sort: Sort;
}

interface Scenario {
  readonly workspace: Workspace;
  /** Whether it names its resources, and the report has them all. */
  readonly complete: boolean;
  readonly used: ReadonlySet<Piece>;
}

const MOST_SCENARIOS = 20;
const LISTS_RESOURCES = /^(resources|bases|components)$/;

const referencesOf = memoize(({ content }: Piece): readonly PathEntry[] => kustomizationPaths(sourceOf('', content)));

/** The most complete first, and otherwise in the order of the text. */
export function readPasted(text: string): Workspace[] {
  sizeGuard('The pasted text')('The pasted text', text.length);
  const { blocks, calls } = scan(text);
  const pieces = blocks.map((block): Piece => {
    const sort = isKustomization(block.path ?? '') ? 'kustomization' : sortOf(String(block.content));
    return { ...block, sort };
  });
  const patched = calls.slice(0, 10 * MOST_SCENARIOS).flatMap((call) => readKubectlCall(call, blocks) ?? []);
  const found = [...kustomizeWorkspaces(pieces, calls), ...patched];
  const distinct = new Map(
    (found.length > 0 ? found : bareWorkspaces(pieces)).map((one) => [JSON.stringify(one), one]),
  );
  if (distinct.size === 0) {
    throw new Refusal('Found no manifest, kustomization or `kubectl patch` command in this text.');
  }
  return [...distinct.values()].slice(0, MOST_SCENARIOS).map(confined);
}

function kustomizeWorkspaces(pieces: readonly Piece[], calls: readonly Call[]): Workspace[] {
  const builds = calls.flatMap(readBuildCall);
  const buildOf = (dir: string): Pick<Workspace, 'dir' | 'flags'> | undefined =>
    builds.find((build) => build.dir === dir);
  const roots = pieces.filter(({ sort }) => sort === 'kustomization');
  const asked = roots.filter(({ path = '' }) => buildOf(dirName(path)));
  const scenarios = new Map<Piece, Scenario>();
  // An overlay mostly follows its base, and one that has been met as a base is no scenario of its own.
  const isBase = (piece: Piece): boolean =>
    !asked.includes(piece) && [...scenarios].some(([root, { used }]) => root !== piece && used.has(piece));
  for (const root of new Set([...asked, ...roots.toReversed()])) {
    if (scenarios.size < 5 * MOST_SCENARIOS && !isBase(root)) scenarios.set(root, assemble(root, pieces));
  }
  const topLevel = roots.filter((root) => scenarios.has(root) && !isBase(root));
  const rank = ({ workspace, complete }: Scenario): number => (buildOf(workspace.dir) ? 1 : 0) + (complete ? 2 : 0);
  return (topLevel.length > 0 ? topLevel : [...scenarios.keys()])
    .flatMap((root) => scenarios.get(root) ?? [])
    .sort((a, b) => rank(b) - rank(a))
    .map(({ workspace }) => ({ ...workspace, ...buildOf(workspace.dir) }));
}

function readBuildCall({ words, cwd }: Call): Pick<Workspace, 'dir' | 'flags'>[] {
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

/** Lays out files so that the kustomization finds what it names. Reports are loose about names, and repeat them. */
function assemble(root: Piece, pieces: readonly Piece[]): Scenario {
  const position = pieces.indexOf(root);
  const nearestFirst = byNearness(pieces, position);
  const files = new Map<string, FileContent>();
  const used = new Set<Piece>();
  let complete = true;

  const place = (path: string, piece: Piece): void => {
    files.set(path, piece.content);
    used.add(piece);
    if (!isKustomization(path)) return;
    for (const reference of referencesOf(piece)) {
      const target = joinPath(dirName(path), reference.path);
      if (files.has(target) || files.has(joinPath(target, 'kustomization.yaml'))) continue;
      const found = pieceFor(target, reference, nearestFirst, used);
      if (found) place(found.sort === 'kustomization' ? kustomizationIn(target, found) : target, found);
      else if (LISTS_RESOURCES.test(reference.field)) complete = false;
    }
  };
  const dir = dirName(root.path ?? '');
  const rootPath = kustomizationIn(dir, root);
  place(rootPath, root);

  const isExcerpt = !referencesOf(root).some(({ field }) => LISTS_RESOURCES.test(field));
  const manifests = namedManifests(pieces.filter((piece) => !used.has(piece)));
  if (isExcerpt && manifests.size > 0 && !/^(resources|\w+Generator|generators):/m.test(String(root.content))) {
    for (const [path, piece] of manifests) place(joinPath(dir, path), piece);
    files.set(rootPath, `${resourcesField([...manifests.keys()])}\n${root.content}`);
    complete = false;
  }
  for (const piece of nearestFirst) {
    if (piece.path && !used.has(piece) && !files.has(piece.path) && piece.sort !== 'kustomization') {
      files.set(piece.path, piece.content);
    }
  }
  return { workspace: { ...DEFAULTS, dir, files: Object.fromEntries(files) }, complete, used };
}

/** What follows a kustomization before the next one is its own. After that, the latest text before it counts. */
function byNearness(pieces: readonly Piece[], position: number): Piece[] {
  const later = pieces.slice(position + 1);
  const next = later.findIndex(({ sort }) => sort === 'kustomization');
  const own = later.splice(0, next < 0 ? later.length : next);
  const earlier = pieces.slice(0, position).reverse();
  const filesComeFirst = pieces[0]?.sort !== 'kustomization' && pieces.at(-1)?.sort === 'kustomization';
  return filesComeFirst ? [...earlier, ...own, ...later] : [...own, ...earlier, ...later];
}

function kustomizationIn(dir: string, { path = '' }: Piece): string {
  return joinPath(dir, isKustomization(path) ? baseName(path) : 'kustomization.yaml');
}

function pieceFor(
  target: string,
  { field }: PathEntry,
  pieces: readonly Piece[],
  used: ReadonlySet<Piece>,
): Piece | undefined {
  const free = pieces.filter((piece) => !used.has(piece));
  const name = baseName(target);
  const exact = pieces.find(({ path, sort }) => path && (sort === 'kustomization' ? dirName(path) : path) === target);
  if (exact) return used.has(exact) ? undefined : exact;
  if (target.includes(':/') || /^\w+\.\w+\//.test(target)) return undefined;
  if (name.includes('.')) {
    const sorts: Sort[] = field.startsWith('patches')
      ? ['operations', 'manifest']
      : LISTS_RESOURCES.test(field)
        ? ['manifest']
        : [];
    return (
      free.find(({ path, sort }) => sort !== 'kustomization' && baseName(path ?? '') === name) ??
      free.find(({ path, sort }) => !path && sorts.includes(sort))
    );
  }
  const layers = LISTS_RESOURCES.test(field) ? free.filter(({ sort }) => sort === 'kustomization') : [];
  return (
    layers.find(({ path = '' }) => baseName(dirName(path)) === name) ??
    layers.find(
      (piece) =>
        dirName(piece.path ?? '') === '.' &&
        !referencesOf(piece).some((reference) => baseName(reference.path) === name),
    )
  );
}

/** By file name. Of two that share a name, the first. */
function namedManifests(pieces: readonly Piece[]): Map<string, Piece> {
  const manifests = new Map<string, Piece>();
  let unnamed = 0;
  for (const piece of pieces.filter(({ sort }) => sort === 'manifest')) {
    const path = piece.path ? baseName(piece.path) : `resources${unnamed++ ? `-${unnamed}` : ''}.yaml`;
    if (!manifests.has(path)) manifests.set(path, piece);
  }
  return manifests;
}

/** For a text with no kustomization and no command. */
function bareWorkspaces(pieces: readonly Piece[]): Workspace[] {
  const manifests = namedManifests(pieces);
  const [first] = manifests.values();
  if (!first) return [];
  const patched = pieces
    .filter(({ sort }) => sort === 'operations')
    .map(({ content }) => kubectlWorkspace(String(first.content), 'json', String(content)));
  const files = Object.fromEntries([...manifests].map(([path, { content }]) => [path, content]));
  return [
    ...patched,
    { ...DEFAULTS, files: { 'kustomization.yaml': resourcesField([...manifests.keys()]), ...files } },
  ];
}
