// Follows path entries from folder to folder, without building anything.
import { KUSTOMIZATION_FILES, STAND_IN_FOLDER } from '../kustomize/files/file-names.ts';
import { joinPath } from '../kustomize/files/paths.ts';
import type { Source } from '../yaml/node.ts';
import { kustomizationPaths, type PathEntry, pluginPaths } from './path-entries.ts';

/** A disk, or the files of an input. */
export interface Tree {
  /** `path` is the real one, past any symbolic links. Undefined where there is nothing. */
  find(path: string): { path: string; folder: boolean } | undefined;
  sourceAt(path: string): Source;
  /** The names in a folder. */
  list(path: string): string[];
}

/** A path entry, and what it leads to. */
export interface Reference extends PathEntry {
  /** The file that holds the entry. */
  readonly file: string;
  /** The folder that its path starts from. */
  readonly from: string;
  /** The real path of what it names, or where that would be. */
  readonly target: string;
  readonly found: 'file' | 'folder' | 'missing';
}

/** A folder as one build uses it. */
export interface Folder {
  readonly dir: string;
  /** Set where its resources are plugin configs: the folder whose kustomization runs them. */
  readonly pluginsOf?: string;
  /** One, unless the build fails here. */
  readonly kustomizations: readonly string[];
  readonly standIns: readonly string[];
  /** Those of its kustomization, and of the plugin configs that this lists. */
  readonly references: readonly Reference[];
  /** The folders that it lists. */
  below(): readonly Folder[];
}

/** All that a build would look at if nothing stopped it. */
export interface Reach {
  readonly files: Set<string>;
  readonly folders: Set<string>;
  readonly missing: Set<string>;
}

/** Looks at each folder once, however many builds use it. */
export class Folders {
  readonly #tree: Tree;
  readonly #known = new Map<string, Folder>();

  constructor(tree: Tree) {
    this.#tree = tree;
  }

  /** `dir` is a real path. */
  at(dir: string, pluginsOf?: string): Folder {
    const key = `${dir}\0${pluginsOf}`;
    const folder = this.#known.get(key) ?? this.#read(dir, pluginsOf);
    this.#known.set(key, folder);
    return folder;
  }

  /** The folder, and all that it lists, directly or not. Nearest first. */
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
        // Helm makes the folder for charts where there is none.
        else if (found === 'missing' && names !== 'folder') reach.missing.add(target);
      }
      for (const file of folder.standIns) reach.files.add(file);
    }
    return reach;
  }

  #read(dir: string, pluginsOf: string | undefined): Folder {
    const kustomizations = this.#filesIn(dir, KUSTOMIZATION_FILES);
    // A stand-in's name is a digest of what it stands for, which only a build can work out.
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
