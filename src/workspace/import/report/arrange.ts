// Lays out a report's blocks so that one kustomization finds what it names. Reports are loose about names, and repeat them.
import type { FileContent } from '../../../engine/api.ts';
import { baseName, dirName, isKustomization, joinPath } from '../../../engine/exports/files.ts';
import { kustomizationPaths, type PathEntry } from '../../../engine/exports/project.ts';
import { code, groupBy, memoize } from '../../../engine/exports/support.ts';
import { sourceOf } from '../../../engine/exports/yaml.ts';
import { DEFAULTS } from '../../workspace.ts';
import { resourcesField } from '../classify.ts';
import { type Block, hasFixedPath, isFile, type Layout, textOf } from './block.ts';
import { fitOf, kindsNamedBy, LISTS_RESOURCES, resourcesAmong, type Slot, traitsOf, withFileNames } from './fit.ts';

/** The liberties that a layout takes. */
export interface Liberties {
  /** `keep` moves no block that has a path with a folder, and `ignore` tries any block under any name. */
  readonly labels?: 'keep' | 'ignore';
  /** Makes an empty file for each that is missing. */
  readonly fillMissing?: boolean;
  /** A path that a block must not have, to see what comes second. */
  readonly without?: readonly [string, Block];
}

const MOST_COMPARED = 60;
const NOT_SHOWN = '# The report does not show this file.\n';

export const referencesOf = memoize(({ content }: Block): readonly PathEntry[] =>
  kustomizationPaths(sourceOf('', content)).filter(({ path }) => !/:\/|^git@|^[\w-]+\.[\w.]+\//.test(path)),
);

export function arrange(root: Block, dir: string, blocks: readonly Block[], liberties: Liberties = {}): Layout {
  return new Arrangement(blocks, liberties).around(root, dir);
}

class Arrangement {
  readonly #blocks: readonly Block[];
  readonly #byName: ReadonlyMap<string, readonly Block[]>;
  readonly #byPath: ReadonlyMap<string, readonly Block[]>;
  readonly #liberties: Liberties;
  readonly #files = new Map<string, FileContent>();
  readonly #sources = new Map<string, Block>();
  readonly #used = new Set<Block>();
  readonly #slots = new Map<string, Slot>();
  readonly #notes: string[] = [];
  readonly #nearestTo = memoize((owner: Block) => byNearness(this.#blocks, owner).slice(0, MOST_COMPARED));

  constructor(blocks: readonly Block[], liberties: Liberties) {
    this.#blocks = blocks.filter(isFile);
    this.#byName = groupBy(this.#blocks, ({ path = '' }) => baseName(path));
    this.#byPath = groupBy(this.#blocks, ({ path = '' }) => (isKustomization(path) ? dirName(path) : path));
    this.#liberties = liberties;
  }

  around(root: Block, dir: string): Layout {
    const keepsName = root.path && (root.namedBy === 'user' || this.#liberties.labels === 'keep');
    const rootPath = keepsName ? joinPath(dir, baseName(root.path as string)) : kustomizationIn(dir, root);
    this.#placeKustomization(rootPath, root);
    this.#fillSlots();
    if (this.#liberties.labels !== 'keep') this.#coverByStreams();
    const open = [...this.#slots.values()].filter(({ path }) => !this.#has(path));
    const base = open.find(({ path, field }) => isFolder(path) && /^(resources|bases)$/.test(field));
    if (this.#liberties.labels !== 'keep') {
      if (base) this.#makeBase(base.path);
      else if (!/^(resources|bases|\w+Generator|generators|helmCharts):/im.test(textOf(root))) this.#complete(rootPath);
    }
    for (const block of this.#blocks) {
      const { path, sort, isOutput } = block;
      const isOtherAttempt = sort === 'kustomization' && dirName(path ?? '') === '.' && block.namedBy !== 'user';
      if (path && !isOtherAttempt && !isOutput && !this.#used.has(block) && !this.#has(path)) this.#place(path, block);
    }
    const missing = open.filter(({ path }) => !this.#has(path));
    if (this.#liberties.fillMissing) for (const slot of missing) this.#makeEmpty(slot);
    return {
      workspace: { ...DEFAULTS, dir, files: Object.fromEntries(this.#files) },
      sources: this.#sources,
      missing: missing.map(({ path }) => (isFolder(path) ? joinPath(path, 'kustomization.yaml') : path)),
      notes: this.#notes,
    };
  }

  #has(path: string): boolean {
    return ['', 'kustomization.yaml', 'kustomization.yml', 'Kustomization'].some((name) =>
      this.#files.has(joinPath(path, name)),
    );
  }

  #place(path: string, block: Block): void {
    this.#files.set(path, block.content);
    this.#sources.set(path, block);
    this.#used.add(block);
  }

  #mayPlace(path: string, block: Block): boolean {
    const { without, labels } = this.#liberties;
    if (this.#used.has(block) || (without?.[0] === path && without[1] === block)) return false;
    const staysPut = hasFixedPath(block) || (labels === 'keep' && dirName(block.path ?? '') !== '.');
    return !staysPut || block.path === path;
  }

  #placeKustomization(path: string, owner: Block): void {
    this.#place(path, owner);
    for (const { path: written, field } of referencesOf(owner)) {
      const slot = { path: joinPath(dirName(path), written), field, owner };
      if (this.#has(slot.path) || this.#slots.has(slot.path)) continue;
      const layer = LISTS_RESOURCES.test(field) ? this.#layerFor(slot) : undefined;
      if (layer) this.#placeKustomization(kustomizationIn(slot.path, layer), layer);
      else this.#slots.set(slot.path, slot);
    }
  }

  #layerFor({ path, field, owner }: Slot): Block | undefined {
    const name = baseName(path);
    const points = (block: Block): number => {
      if (block.sort !== 'kustomization' || !this.#mayPlace(kustomizationIn(path, block), block)) return 0;
      const dir = dirName(block.path ?? '');
      if (block.path && dir === path) return block.namedBy === 'user' ? 200 : 100;
      if (!isFolder(path)) return 0;
      if (dir !== '.') return baseName(dir) === name ? 50 : 0;
      const references = referencesOf(block);
      const isComponent = /^kind: *["']?Component/m.test(textOf(block));
      const isNamed = traitsOf(block).captionWords.has(name);
      if (references.some((reference) => baseName(reference.path) === name)) return 0;
      if (isComponent !== (field === 'components') && !isNamed) return isComponent ? 0 : 1;
      return 10 + (isNamed ? 10 : 0) + (references.some((reference) => LISTS_RESOURCES.test(reference.field)) ? 2 : 0);
    };
    const candidates = [...this.#nearestTo(owner), ...(this.#byPath.get(path) ?? [])];
    return candidates.filter((block) => points(block) > 0).sort((a, b) => points(b) - points(a))[0];
  }

  /** The best fits go first, wherever their entries are in the list. */
  #fillSlots(): void {
    const pairs = [...this.#slots.values()].flatMap((slot) => {
      const namesakes = [this.#byPath.get(slot.path), this.#byName.get(baseName(slot.path))].flatMap((blocks = []) =>
        blocks.slice(-MOST_COMPARED),
      );
      const nearest = isFolder(slot.path) ? [] : this.#nearestTo(slot.owner);
      return [...new Set([...nearest, ...namesakes])]
        .filter((block) => this.#mayPlace(slot.path, block))
        .map((block, rank) => ({
          path: slot.path,
          block,
          points: fitOf(slot, block, this.#liberties.labels === 'ignore'),
          rank,
        }))
        .filter(({ points }) => points > 0);
    });
    // Between versions of one named file, the nearest counts.
    const rounded = (points: number): number => (points > 45 ? Math.round(points / 3) * 3 : points);
    pairs.sort((a, b) => rounded(b.points) - rounded(a.points) || a.rank - b.rank);
    const chosen = new Map<string, Block>();
    for (const { path, block } of pairs) {
      if (chosen.has(path) || this.#used.has(block)) continue;
      chosen.set(path, block);
      this.#used.add(block);
    }
    for (const path of this.#slots.keys()) if (chosen.has(path)) this.#place(path, chosen.get(path) as Block);
  }

  /** One unnamed block may hold the documents of several files. It stays whole, and the other files are empty. */
  #coverByStreams(): void {
    const streams = [...this.#sources].filter(([, block]) => !block.path && new Set(traitsOf(block).kinds).size > 1);
    for (const { path, field, owner } of this.#slots.values()) {
      if (this.#has(path) || field !== 'resources' || isFolder(path)) continue;
      const [holder] =
        streams.find(
          ([at, block]) =>
            this.#slots.get(at)?.owner === owner &&
            kindsNamedBy(path).some((kind) => traitsOf(block).kinds.includes(kind)),
        ) ?? [];
      if (!holder) continue;
      this.#files.set(path, '# The report shows this in one block with other resources.\n');
      this.#notes.push(`${code(holder)} also holds what belongs in ${code(path)}, which is left empty.`);
    }
  }

  /** Puts the manifests that nothing names in `dir`, and returns their names. */
  #placeSpare(dir: string): string[] {
    const spare = resourcesAmong(this.#blocks.filter((block) => !this.#used.has(block))).filter(
      (block) => !hasFixedPath(block) || dirName(block.path ?? '') === dir,
    );
    const named = withFileNames(
      spare,
      (name) => this.#has(joinPath(dir, name)) || this.#slots.has(joinPath(dir, name)),
    );
    for (const [name, block] of named) this.#place(joinPath(dir, name), block);
    return [...named.keys()];
  }

  #makeBase(dir: string): void {
    const names = this.#placeSpare(dir);
    if (names.length === 0) return;
    this.#files.set(joinPath(dir, 'kustomization.yaml'), resourcesField(names));
    this.#notes.push(`The report shows no kustomization for ${code(dir)}, so one was made for its manifests.`);
  }

  /** For an excerpt, such as a `patches` field alone. */
  #complete(path: string): void {
    const names = this.#placeSpare(dirName(path));
    if (names.length === 0) return;
    this.#files.set(path, `${resourcesField(names)}\n${String(this.#files.get(path)).replace(/^---\n/, '')}`);
    this.#notes.push('The kustomization lists no resources, so the manifests were added to it.');
  }

  #makeEmpty({ path, field }: Slot): void {
    const kind = field === 'components' ? 'kind: Component\n' : '';
    if (isFolder(path)) this.#files.set(joinPath(path, 'kustomization.yaml'), `${NOT_SHOWN}${kind}resources: []\n`);
    else this.#files.set(path, NOT_SHOWN);
    this.#notes.push(`The report lacks ${code(path)}. An empty one takes its place.`);
  }
}

function isFolder(path: string): boolean {
  return !/\.[a-z]\w*$/i.test(path);
}

function kustomizationIn(dir: string, { path = '' }: Block): string {
  return joinPath(dir, isKustomization(path) ? baseName(path) : 'kustomization.yaml');
}

/** What follows a kustomization before the next one is its own. After that, the latest text before it counts. */
function byNearness(blocks: readonly Block[], owner: Block): Block[] {
  const position = blocks.indexOf(owner);
  const later = blocks.slice(position + 1, position + MOST_COMPARED);
  const next = later.findIndex(({ sort }) => sort === 'kustomization');
  const own = later.splice(0, next < 0 ? later.length : next);
  const earlier = blocks.slice(Math.max(0, position - MOST_COMPARED), position).reverse();
  const filesComeFirst = blocks[0]?.sort !== 'kustomization' && blocks.at(-1)?.sort === 'kustomization';
  return filesComeFirst ? [...earlier, ...own, ...later] : [...own, ...earlier, ...later];
}
