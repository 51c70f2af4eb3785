import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import type { FileContent, Files } from '../engine/api.ts';
import { baseName, contentOf, dirName, joinPath, LIMITS } from '../engine/exports/files.ts';
import { Folders, type Reach, type Tree } from '../engine/exports/project.ts';
import type { Source } from '../engine/exports/yaml.ts';
import { sourceOf } from '../engine/exports/yaml.ts';
import { isManifestName } from '../workspace/import/entries.ts';
import { DiskPaths } from './disk-paths.ts';

const MOST_NEIGHBOURS = 200;
const LARGEST_NEIGHBOUR = 1024 * 1024;

/** The disk as a tree that reads only what it is asked for. Paths have slashes, and start from `paths.root`. */
export class Disk implements Tree {
  readonly paths: DiskPaths;
  /** The real path of each path that was found through a symbolic link. */
  readonly symlinks = new Map<string, string>();
  readonly #contents = new Map<string, FileContent>();
  readonly #folders = new Folders(this);

  constructor(root: string) {
    this.paths = new DiskPaths(realpathSync.native(root));
  }

  find(path: string): { path: string; folder: boolean } | undefined {
    const absolute = this.paths.toNative(path);
    try {
      const stats = statSync(absolute);
      // Ignore devices and pipes: reading one might never end.
      if (!stats.isFile() && !stats.isDirectory()) return undefined;
      const [named, real] = [this.paths.normal(path), this.paths.fromNative(realpathSync.native(absolute))];
      if (real !== named) this.symlinks.set(named, real);
      return { path: real, folder: stats.isDirectory() };
    } catch (error) {
      // Report a permission error as such. "Not found" would send the user looking for a typo.
      if ((error as NodeJS.ErrnoException).code === 'EACCES') throw error;
      return undefined;
    }
  }

  read(path: string): FileContent {
    let content = this.#contents.get(path);
    if (content === undefined) {
      // Do not read a file that is too large. The engine only checks its length, so a placeholder will do.
      const tooLarge = this.sizeOf(path) > LIMITS.fileBytes;
      content = tooLarge ? new Uint8Array(LIMITS.fileBytes + 1) : contentOf(readFileSync(this.paths.toNative(path)));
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
      return readdirSync(this.paths.toNative(path)).sort();
    } catch {
      return [];
    }
  }

  sizeOf(path: string): number {
    return statSync(this.paths.toNative(path)).size;
  }

  /** Reads the files. An empty folder gets an empty `.keep` file, since an input has no other way to hold a folder. */
  filesOf({ files, folders }: Pick<Reach, 'files' | 'folders'>): Files {
    const filled = new Set([...files].map(dirName));
    for (const folder of filled) if (!folder.endsWith('..')) filled.add(dirName(folder));
    const empty = [...folders].filter((folder) => !filled.has(folder));
    return Object.fromEntries([
      ...[...files].map((path) => [path, this.read(path)]),
      ...empty.map((folder) => [joinPath(folder, '.keep'), '']),
    ]);
  }

  /** Removes the `.keep` files that `filesOf` added. */
  withoutPlaceholders(files: Files): Files {
    return Object.fromEntries(Object.entries(files).filter(([path]) => this.#contents.has(path)));
  }

  /** Adds the files and folders next to each missing path. The tool's message and "did you mean" depend on them. */
  withNeighbours(reached: Reach): Pick<Reach, 'files' | 'folders'> {
    const [files, folders] = [new Set(reached.files), new Set(reached.folders)];
    const nearest = [...reached.missing].map((path) => this.#nearestTo(path));
    const around = new Set([...nearest.flatMap(({ path, folder }) => (folder ? path : [])), ...reached.folders]);
    for (const { path, folder } of nearest) (folder ? folders : files).add(path);
    for (const folder of around) {
      for (const name of this.list(folder).slice(0, MOST_NEIGHBOURS)) {
        const mayBeMeant = nearest.some(({ path }) => path === folder);
        for (const file of this.#neighbour(joinPath(folder, name), mayBeMeant)) files.add(file);
      }
    }
    return { files, folders };
  }

  /**
   * The files to read for one neighbouring path. Read errors are ignored, since the build does not need these files.
   */
  #neighbour(path: string, mayBeMeant: boolean): string[] {
    try {
      const found = this.find(path);
      if (!found) return [];
      const name = baseName(path);
      const isConfig = isManifestName(name) || /kustomiz|env$|properties$/i.test(name);
      const isWanted = found.folder ? mayBeMeant : isConfig && this.sizeOf(found.path) <= LARGEST_NEIGHBOUR;
      const files = isWanted ? [...this.reach(found.path).files] : [];
      for (const file of files) this.read(file);
      return files;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).syscall) return [];
      throw error;
    }
  }

  #nearestTo(path: string): { path: string; folder: boolean } {
    const above = this.paths.normal(joinPath(path, '..'));
    // On Windows, walking up can go above the drive and never find an existing folder.
    return this.find(path) ?? (above === path ? { path, folder: true } : this.#nearestTo(above));
  }
}
