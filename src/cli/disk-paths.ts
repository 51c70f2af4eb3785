import native, { type PlatformPath } from 'node:path';
import { isWithin, joinPath, relativePath } from '../engine/exports/files.ts';

/**
 * Converts between the platform's paths and the engine's, which use slashes and have a single root. On Windows each
 * drive or share is a folder under that root, so `C:\repo` is `/C:/repo` and a relative path can reach another drive.
 */
export class DiskPaths {
  /** The folder that relative paths start from, as the engine names it. */
  readonly root: string;
  readonly #nativeRoot: string;
  readonly #platform: PlatformPath;
  /** The drives and shares named on the command line or by a symbolic link. A kustomization cannot reach any other. */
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

  /** Converts an absolute platform path to an engine path, relative to `root`. */
  fromNative(path: string): string {
    return relativePath(this.root, this.#absolute(path));
  }

  /** Normalises an engine path, and makes it relative to `root`. */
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
