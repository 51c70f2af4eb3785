// Follows the paths in kustomizations from folder to folder, without building anything.
import { KUSTOMIZATION_FILES, STAND_IN_FOLDER } from '../kustomize/files/file-names.ts';
import { joinPath } from '../kustomize/files/paths.ts';
import type { Source } from '../yaml/node.ts';
import { kustomizationPaths, type PathEntry, pluginPaths } from './path-entries.ts';

/** A file system: a disk, or the files of an input. */
export interface Tree {
  /** Looks up a path, following symbolic links. Returns undefined if nothing is there. */
  find(path: string): { path: string; folder: boolean } | undefined;
  sourceAt(path: string): Source;
  /** The names in a folder. */
  list(path: string): string[];
}

/** A path entry, and what it leads to. */
export interface Reference extends PathEntry {
  /** The file that holds the entry. */
  readonly file: string;
  /** The folder that the entry's path is relative to. */
  readonly from: string;
  /** The real path of the file or folder that the entry names, whether or not it exists. */
  readonly target: string;
  readonly found: 'file' | 'folder' | 'missing';
}

/** A folder with a kustomization, and what that refers to. */
export interface Folder {
  readonly dir: string;
  /** Set if the folder's resources are plugin configs. This is the folder of the kustomization that runs them. */
  readonly pluginsOf?: string;
  /** The folder's kustomization files. A build fails unless there is exactly one. */
  readonly kustomizations: readonly string[];
  readonly standIns: readonly string[];
  /** The path entries of its kustomization, and of the plugin configs that the kustomization lists. */
  readonly references: readonly Reference[];
  /** The folders that its kustomization lists. */
  below(): readonly Folder[];
}

/** Every path that a build would read or look for, if no failure stopped it. */
export interface Reach {
  readonly files: Set<string>;
  readonly folders: Set<string>;
  readonly missing: Set<string>;
}

/** Reads folders on demand. Each is read once, however many builds use it. */
export class Folders {
  readonly #tree: Tree;
  readonly #known = new Map<string, Folder>();

  constructor(tree: Tree) {
    this.#tree = tree;
  }

  /** `dir` must have its symbolic links resolved. */
  at(dir: string, pluginsOf?: string): Folder {
    const key = `${dir}\0${pluginsOf}`;
    const folder = this.#known.get(key) ?? this.#read(dir, pluginsOf);
    this.#known.set(key, folder);
    return folder;
  }

  /** The folder and every folder that it lists, directly or indirectly, nearest first. */
  usedBy(dir: string): Folder[] {
    const found = this.#tree.find(dir);
    return found?.folder ? withAllBelow([this.at(found.path)]) : [];
  }

  reach(dir: string): Reach {
    const reach: Reach = { files: new Set(), folders: new Set(), missing: new Set() };
    const start = this.#tree.find(dir);
    if (!start) reach.missing.add(dir);
    else if (!start.folder) reach.files.add(start.path);
    for (const folder of this.usedBy(dir)) {
      reach.folders.add(folder.dir);
      for (const file of folder.kustomizations) reach.files.add(file);
      for (const { target, found, names } of folder.references) {
        if (found === 'file') reach.files.add(target);
        // A missing chart folder is not reported, because Helm creates it.
        else if (found === 'missing' && names !== 'folder') reach.missing.add(target);
      }
      for (const file of folder.standIns) reach.files.add(file);
    }
    return reach;
  }

  #read(dir: string, pluginsOf: string | undefined): Folder {
    const kustomizations = this.#filesIn(dir, KUSTOMIZATION_FILES);
    // Take every stand-in in the folder. Their names hold digests, so only a build can tell which ones it needs.
    const standInFolder = joinPath(dir, STAND_IN_FOLDER);
    const standIns = this.#tree.find(standInFolder) ? this.#filesIn(standInFolder, this.#tree.list(standInFolder)) : [];
    const own = kustomizations.flatMap((file) => this.#resolved(kustomizationPaths, file, dir));
    const runnerOf = ({ names }: Reference): string | undefined =>
      names === 'plugin' ? dir : names === 'resource' || names === 'component' ? pluginsOf : undefined;
    const ofPlugins = own.flatMap((reference) => {
      const runner = reference.found === 'file' ? runnerOf(reference) : undefined;
      return runner === undefined ? [] : this.#resolved(pluginPaths, reference.target, runner);
    });
    const listed = own.filter(({ found, names }) => found === 'folder' && names !== 'folder');
    return {
      ...{ dir, pluginsOf, kustomizations, standIns },
      references: [...own, ...ofPlugins],
      below: () => listed.map((reference) => this.at(reference.target, runnerOf(reference))),
    };
  }

  #filesIn(dir: string, names: readonly string[]): string[] {
    return names.flatMap((name) => {
      const found = this.#tree.find(joinPath(dir, name));
      return found && !found.folder ? found.path : [];
    });
  }

  #resolved(pathsOf: (source: Source) => readonly PathEntry[], file: string, from: string): Reference[] {
    return pathsOf(this.#tree.sourceAt(file)).map((entry) => {
      const path = joinPath(entry.path.startsWith('/') ? '' : from, entry.path);
      const found = this.#tree.find(path);
      const what = !found ? 'missing' : found.folder ? 'folder' : 'file';
      return { ...entry, file, from, target: found?.path ?? path, found: what };
    });
  }
}

export function withAllBelow(folders: readonly Folder[]): Folder[] {
  const all = new Set(folders);
  for (const folder of all) for (const below of folder.below()) all.add(below);
  return [...all];
}
