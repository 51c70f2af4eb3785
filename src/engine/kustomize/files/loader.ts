import { fail } from '../../failure.ts';
import { exceedsBytes, LIMITS } from '../../limits.ts';
import type { Scalar } from '../../yaml/node.ts';
import type { FileTree, TreeEntry, TreeFile } from './file-tree.ts';
import { dirName, isWithin } from './paths.ts';
import { isRemoteFile, remoteFileFor } from './remote.ts';

/**
 * Every path that a layer looked up, and what was there. A cached layer stays valid while all of them are unchanged.
 */
export type Probes = Map<string, TreeEntry>;

/**
 * The file system as one kustomization sees it, with the load restriction and the check for cycles
 * (kustomize: api/internal/loader/fileloader.go, api/internal/loader/loadrestrictions.go).
 */
export class Loader {
  readonly dir: string;
  readonly absoluteDir: string;
  readonly tree: FileTree;
  readonly probes: Probes = new Map();
  readonly #restricted: boolean;
  readonly #parent: Loader | undefined;

  constructor(tree: FileTree, dir: string, restricted: boolean, parent?: Loader) {
    this.tree = tree;
    this.dir = dir;
    this.absoluteDir = tree.absolute(dir);
    this.#restricted = restricted;
    this.#parent = parent;
  }

  /** Looks up a path and records the lookup. The load restriction is not applied. */
  probe(reference: string): TreeEntry {
    const path = this.tree.resolve(this.dir, reference);
    const entry = this.tree.entry(path);
    this.probes.set(path, entry);
    return entry;
  }

  read(at: Scalar): TreeFile {
    if (isRemoteFile(at.text)) return remoteFileFor(at, this);
    const entry = this.probe(at.text);
    const restricted = this.#restricted;
    if (typeof entry === 'string' || (restricted && !this.tree.contains(this.dir, entry.source.file))) {
      const path = this.tree.resolve(this.dir, at.text);
      const facts = { at, path, shown: at.text.startsWith('/') ? at.text : this.tree.absolute(path) };
      if (entry === 'missing')
        fail({ kind: 'file-not-found', ...facts, ...this.#gapIn(path), wanted: 'file', restricted });
      if (entry === 'folder') fail({ kind: 'folder-for-file', ...facts, restricted });
      fail({ kind: 'load-restriction', ...facts, dir: this.dir, shownDir: this.absoluteDir });
    }
    if (exceedsBytes([entry.content], LIMITS.fileBytes)) fail({ kind: 'limit-exceeded', at, limit: 'fileBytes' });
    return entry;
  }

  /** Applies the load restriction to a file that is on the user's disk but need not be in the workspace. */
  checkRestriction(at: Scalar): void {
    const { tree, dir, absoluteDir } = this;
    const path = tree.resolve(dir, at.text);
    if (this.#restricted && !tree.contains(dir, path))
      fail({ kind: 'load-restriction', at, path, shown: tree.absolute(path), dir, shownDir: absoluteDir });
  }

  /** The loader for a folder that this kustomization lists. */
  enter(at: Scalar): Loader {
    if (at.text === '' || at.text.startsWith('/')) fail({ kind: 'folder-not-relative', at });
    const dir = this.folderAt(at, this.tree.absolute(this.tree.resolve(this.dir, at.text)));
    const shown = this.tree.absolute(dir);
    let depth = 1;
    for (let visited: Loader | undefined = this; visited; visited = visited.#parent) {
      if (isWithin(visited.absoluteDir, shown)) {
        fail({ kind: 'directory-cycle', at, path: dir, shown, dir: visited.dir, shownDir: visited.absoluteDir });
      }
      if (++depth > LIMITS.depth) fail({ kind: 'limit-exceeded', at, limit: 'depth' });
    }
    return new Loader(this.tree, dir, this.#restricted, this);
  }

  /** Resolves an entry that must name a folder, or fails. */
  folderAt(at: Scalar, shown: string): string {
    const entry = this.probe(at.text);
    const path = this.tree.real(this.tree.resolve(this.dir, at.text));
    if (entry === 'missing') {
      fail({ kind: 'file-not-found', at, path, shown, ...this.#gapIn(path), wanted: 'folder', restricted: true });
    }
    if (entry !== 'folder') fail({ kind: 'file-for-folder', at, path, shown });
    return path;
  }

  /** Finds the first part of a path that does not exist, which Go's error names. */
  #gapIn(path: string): { shownGap: string; belowFile: boolean } {
    // Each try costs the length of the path, so a very long path is shortened first.
    let gap = path.split('/', LIMITS.depth).join('/');
    while (this.tree.entry(dirName(gap)) === 'missing') gap = dirName(gap);
    return { shownGap: this.tree.absolute(gap), belowFile: this.tree.entry(dirName(gap)) !== 'folder' };
  }
}
