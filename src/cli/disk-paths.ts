import native, { type PlatformPath } from 'node:path';
import { isWithin, joinPath, relativePath } from '../engine/exports/files.ts';

/**
 * Translates between the platform's paths and the engine's, which have slashes and one top folder. On Windows each
 * drive or share is a folder in that one, so `C:\repo` is `/C:/repo` and a relative path can lead to another drive.
 */
export class DiskPaths {
  /** The folder that relative paths start from, as the engine names it. */
  readonly root: string;
  readonly #nativeRoot: string;
  readonly #platform: PlatformPath;
  /** The drives and shares that the user or the disk has named. A path in a kustomization cannot add one. */
  readonly #volumes = new Map<string, string>();

  constructor(nativeRoot: string, platform: PlatformPath = native) {
    this.#nativeRoot = nativeRoot;
    this.#platform = platform;
    this.root = this.#absolute(nativeRoot);
  }

  /** A path from the command line. It stays absolute or relative, since kustomize's messages quote it. */
  fromArgument(argument: string): string {
    const { parse, resolve, sep } = this.#platform;
    if (sep === '/' || parse(argument).root === '') return argument.replaceAll(sep, '/');
    return this.#absolute(resolve(this.#nativeRoot, argument));
  }

  /** An absolute path of the platform, from the root. */
  fromNative(path: string): string {
    return relativePath(this.root, this.#absolute(path));
  }

  /** An engine path in its shortest form, from the root. */
  normal(path: string): string {
    return relativePath(this.root, joinPath(path.startsWith('/') ? '' : this.root, path));
  }

  toNative(path: string): string {
    const absolute = joinPath(this.root, this.normal(path));
    const [folder, volume] = [...this.#volumes].find(([known]) => isWithin(absolute, known)) ?? [];
    const { resolve } = this.#platform;
    return folder && volume ? resolve(volume, relativePath(folder, absolute)) : resolve(this.#nativeRoot, absolute);
  }

  #absolute(path: string): string {
    const slashed = (text: string): string => joinPath('/', text.replaceAll(this.#platform.sep, '/'));
    const { root } = this.#platform.parse(path);
    this.#volumes.set(slashed(root), root);
    return slashed(path);
  }
}
