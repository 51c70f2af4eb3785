import type { FileContent, Files } from '../../api.ts';
import { sameContent } from '../../content.ts';
import { exceedsBytes, LIMITS } from '../../limits.ts';
import { memoize } from '../../memoize.ts';
import { VariantCache } from '../../variant-cache.ts';
import type { Source } from '../../yaml/node.ts';
import { sourceOf } from '../../yaml/source.ts';
import type { KustomizeInput } from '../stage.ts';
import { dirName, isWithin, joinPath, relativePath, rootPath } from './paths.ts';

/** One version of a file. The object is reused while the path and content stay the same, so it can be a cache key. */
export interface TreeFile {
  readonly content: FileContent;
  readonly source: Source;
}

export type TreeEntry = TreeFile | 'folder' | 'missing';

export type FileCache = VariantCache<TreeFile>;

/** The cache's size in characters. A cached file also keeps its parsed documents alive. */
const CACHE_CAPACITY = 64 * 1024 * 1024;
const OVERHEAD_PER_FILE = 256;

export function createFileCache(): FileCache {
  return new VariantCache(CACHE_CAPACITY, ({ content }) => content.length + OVERHEAD_PER_FILE);
}

interface Listing {
  readonly contents: ReadonlyMap<string, FileContent>;
  readonly folders: ReadonlySet<string>;
  readonly isTooLarge: boolean;
}

/** The listing of a set of files, for each root. It is cached because a project runs hundreds of builds on them. */
const listingsOf = memoize((_: Files) => new Map<string, Listing>());

/** The files of one run, as a file system. Paths are relative to the workspace, except for `absolute`. */
export class FileTree {
  readonly #listing: Listing;
  readonly #entries = new Map<string, TreeEntry>();
  readonly #symlinks: ReadonlyMap<string, string>;
  readonly #root: string;
  readonly #cache: FileCache;

  constructor(
    { files, root = '/project', symlinks = {} }: Pick<KustomizeInput, 'files' | 'root' | 'symlinks'>,
    cache: FileCache,
  ) {
    this.#root = rootPath(root);
    this.#symlinks = new Map(Object.entries(symlinks));
    this.#cache = cache;
    this.#listing = listingsOf(files).get(this.#root) ?? this.#list(files);
    listingsOf(files).set(this.#root, this.#listing);
  }

  get contents(): ReadonlyMap<string, FileContent> {
    return this.#listing.contents;
  }

  /** Whether the files together exceed the size limit. */
  get isTooLarge(): boolean {
    return this.#listing.isTooLarge;
  }

  #list(files: Files): Listing {
    const contents = new Map<string, FileContent>();
    const folders = new Set(['.']);
    for (const name of Object.keys(files)) {
      const path = this.resolve('.', name);
      contents.set(path, files[name] as FileContent);
      for (let dir = dirName(path); !folders.has(dir); dir = dirName(dir)) folders.add(dir);
    }
    return { contents, folders, isTooLarge: exceedsBytes([...contents.values()], LIMITS.totalBytes) };
  }

  /**
   * Resolves a path written in the folder `dir`. It may go above the workspace and back in, as in `../project/base`.
   */
  resolve(dir: string, reference: string): string {
    const path = reference.startsWith('/') ? reference : joinPath(dir, reference);
    if (!path.startsWith('/') && !path.startsWith('..')) return path;
    return relativePath(this.#root, path.startsWith('/') ? joinPath(path) : this.absolute(path));
  }

  /** The path with its symbolic links followed. */
  real(path: string): string {
    return this.#symlinks.get(path) ?? path;
  }

  /** The absolute path, as kustomize's messages show it. */
  absolute(path: string): string {
    return joinPath(this.#root, path);
  }

  contains(dir: string, path: string): boolean {
    return isWithin(this.absolute(path), this.absolute(dir));
  }

  /** What is at a path, after following symbolic links. */
  entry(path: string): TreeEntry {
    let entry = this.#entries.get(path);
    if (!entry) {
      entry = this.#lookUp(this.real(path));
      this.#entries.set(path, entry);
    }
    return entry;
  }

  #lookUp(path: string): TreeEntry {
    const content = this.contents.get(path);
    if (content === undefined)
      return this.#listing.folders.has(path) || this.contains(path, '.') ? 'folder' : 'missing';
    let file = this.#cache.find(path, (known) => sameContent(known.content, content));
    if (!file) {
      // Copy the bytes, since the caller may change them later.
      file = {
        content: typeof content === 'string' ? content : new Uint8Array(content),
        source: sourceOf(path, content),
      };
      this.#cache.add(path, file);
    }
    return file;
  }
}
