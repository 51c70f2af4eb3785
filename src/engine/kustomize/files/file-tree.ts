import type { FileContent, Files } from '../../api.ts';
import { sameContent } from '../../content.ts';
import { exceedsBytes, LIMITS } from '../../limits.ts';
import { memoize } from '../../memoize.ts';
import { VariantCache } from '../../variant-cache.ts';
import type { Source } from '../../yaml/node.ts';
import { sourceOf } from '../../yaml/source.ts';
import type { KustomizeInput } from '../stage.ts';
import { dirName, isWithin, joinPath, relativePath, rootPath } from './paths.ts';

/** One version of a file. It is the same object for as long as its path and content are. */
export interface TreeFile {
  readonly content: FileContent;
  readonly source: Source;
}

export type TreeEntry = TreeFile | 'folder' | 'missing';

export type FileCache = VariantCache<TreeFile>;

/** In characters. What is parsed from a file lives as long as the file does. */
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

/** By root. A project runs hundreds of builds on the same files, and each should cost only what it reads. */
const listingsOf = memoize((_: Files) => new Map<string, Listing>());

/** The files of one run, as a file system. Paths are relative to the workspace unless they are called absolute. */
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

  /** Whether the files together are more than a build may be given. */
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

  /** What a reference in `dir` names. Through the root, it can leave the workspace and come back. */
  resolve(dir: string, reference: string): string {
    const path = reference.startsWith('/') ? reference : joinPath(dir, reference);
    if (!path.startsWith('/') && !path.startsWith('..')) return path;
    return relativePath(this.#root, path.startsWith('/') ? joinPath(path) : this.absolute(path));
  }

  /** The path with its symbolic links followed. */
  real(path: string): string {
    return this.#symlinks.get(path) ?? path;
  }

  /** As messages show it. */
  absolute(path: string): string {
    return joinPath(this.#root, path);
  }

  contains(dir: string, path: string): boolean {
    return isWithin(this.absolute(path), this.absolute(dir));
  }

  /** What is at the path, or at the end of its links. */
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
      // A caller may go on to change its bytes in place.
      file = {
        content: typeof content === 'string' ? content : new Uint8Array(content),
        source: sourceOf(path, content),
      };
      this.#cache.add(path, file);
    }
    return file;
  }
}
