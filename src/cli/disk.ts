import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import type { FileContent, Files } from '../engine/api.ts';
import { contentOf } from '../engine/content.ts';
import { dirName, isWithin, joinPath } from '../engine/kustomize/files/paths.ts';
import { LIMITS } from '../engine/limits.ts';
import { Folders, type Reach, type Tree } from '../engine/project/folders.ts';
import type { Source } from '../engine/yaml/node.ts';
import { sourceOf } from '../engine/yaml/source.ts';
import { isManifestName } from '../workspace/import/entries.ts';

const MOST_NEIGHBOURS = 200;
const LARGEST_NEIGHBOUR = 1024 * 1024;

/** The disk as a tree that reads only what it is asked for. Paths have slashes, and start from `root`. */
export class Disk implements Tree {
  readonly root: string;
  /** The real path of each path that was found through a symbolic link. */
  readonly symlinks = new Map<string, string>();
  readonly #contents = new Map<string, FileContent>();
  readonly #folders = new Folders(this);

  constructor(root: string) {
    this.root = realpathSync.native(root);
  }

  find(path: string): { path: string; folder: boolean } | undefined {
    const absolute = resolve(this.root, path);
    try {
      const stats = statSync(absolute);
      // A device or a pipe might never end.
      if (!stats.isFile() && !stats.isDirectory()) return undefined;
      const real = realpathSync.native(absolute);
      if (real !== absolute) this.symlinks.set(this.#pathOf(absolute), this.#pathOf(real));
      return { path: this.#pathOf(real), folder: stats.isDirectory() };
    } catch {
      return undefined;
    }
  }

  read(path: string): FileContent {
    let content = this.#contents.get(path);
    if (content === undefined) {
      // Its length is all that the engine looks at in a file that is too large.
      const tooLarge = this.sizeOf(path) > LIMITS.fileBytes;
      content = tooLarge ? new Uint8Array(LIMITS.fileBytes + 1) : contentOf(readFileSync(resolve(this.root, path)));
      this.#contents.set(path, content);
    }
    return content;
  }

  sourceAt(path: string): Source {
    return sourceOf(path, this.read(path));
  }

  reach(dir: string): Reach {
    return this.#folders.reach(dir);
  }

  list(path: string): string[] {
    try {
      return readdirSync(resolve(this.root, path)).sort();
    } catch {
      return [];
    }
  }

  sizeOf(path: string): number {
    return statSync(resolve(this.root, path)).size;
  }

  /** A folder with none of `files` in it gets an empty one, since that is the only way to say that it exists. */
  filesOf({ files, folders }: Pick<Reach, 'files' | 'folders'>): Files {
    const filled = new Set([...files].map(dirName));
    const empty = [...folders].filter(
      (folder) => !filled.has(folder) && ![...files].some((file) => isWithin(file, folder)),
    );
    return Object.fromEntries([
      ...[...files].map((path) => [path, this.read(path)]),
      ...empty.map((folder) => [joinPath(folder, '.keep'), '']),
    ]);
  }

  /** Adds what lies beside each thing that is missing: the message depends on it, and so does "did you mean". */
  withNeighbours(reached: Reach): Pick<Reach, 'files' | 'folders'> {
    const [files, folders] = [new Set(reached.files), new Set(reached.folders)];
    const nearest = [...reached.missing].map((path) => this.#nearestTo(path));
    const around = new Set([...nearest.flatMap(({ path, folder }) => (folder ? path : [])), ...reached.folders]);
    for (const { path, folder } of nearest) (folder ? folders : files).add(path);
    for (const folder of around) {
      for (const name of this.list(folder).slice(0, MOST_NEIGHBOURS)) {
        const found = this.find(joinPath(folder, name));
        const isSmall = found && !found.folder && this.sizeOf(found.path) <= LARGEST_NEIGHBOUR;
        if (isSmall && (isManifestName(name) || /kustomiz|env$|properties$/i.test(name))) files.add(found.path);
        const mayBeMeant = found?.folder && nearest.some(({ path }) => path === folder);
        if (mayBeMeant) for (const file of this.reach(found.path).files) files.add(file);
      }
    }
    return { files, folders };
  }

  #nearestTo(path: string): { path: string; folder: boolean } {
    return this.find(path) ?? this.#nearestTo(this.#pathOf(resolve(this.root, path, '..')));
  }

  #pathOf(absolute: string): string {
    return relative(this.root, absolute).replaceAll(sep, '/') || '.';
  }
}
