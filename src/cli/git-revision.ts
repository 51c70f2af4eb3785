import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import type { FileContent } from '../engine/api.ts';
import { baseName, bytesOf, contentOf, dirName, joinPath, LIMITS, relativePath } from '../engine/exports/files.ts';
import { addTo } from '../engine/exports/support.ts';
import { Refusal } from '../workspace/refusal.ts';
import { Disk } from './disk.ts';

interface Entry {
  readonly mode: string;
  readonly id: string;
  readonly size: number;
}

const [FOLDER, LINK, SUBMODULE] = ['040000', '120000', '160000'];
/** As on Linux. */
const MOST_LINKS = 40;

/**
 * The disk as it would be with a revision checked out. Nothing is written. What a checkout would leave alone comes from
 * the disk: ignored files, submodules, and all that is outside the repository.
 */
export class GitRevision extends Disk {
  /** The absolute path of the work tree. The keys below are absolute too. */
  readonly #top: string;
  readonly #entries = new Map<string, Entry>();
  readonly #names = new Map<string, string[]>();
  readonly #untouched = new Set<string>();
  readonly #contents = new Map<string, FileContent>();
  readonly #disk: Disk;

  /** `disk` is the same folder as it is now. */
  constructor(disk: Disk, revision: string) {
    super(disk.paths.toNative('.'));
    this.#disk = disk;
    this.#top = joinPath(this.paths.root, this.#git('.', ['rev-parse', '--show-cdup']).toString().trim());
    const lines = (...args: string[]): string[] => this.#git(this.#top, args).toString().split('\0').slice(0, -1);
    const verify = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{tree}`];
    const tree = this.#git('.', verify, `git has no revision "${revision}". A shallow clone may need to fetch it`);
    for (const line of lines('ls-tree', '-r', '-t', '-l', '-z', tree.toString().trim())) {
      const [, mode = '', id = '', size, name = ''] = /^(\d+) \w+ (\w+) +(\S+)\t(.*)$/s.exec(line) ?? [];
      const path = joinPath(this.#top, name);
      addTo(this.#names, dirName(path), baseName(path));
      if (mode === SUBMODULE) this.#untouched.add(path);
      else this.#entries.set(path, { mode, id, size: Number(size) });
    }
    for (const name of [
      '.git',
      ...lines('ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'),
    ])
      this.#untouched.add(joinPath(this.#top, name));
  }

  override find(path: string): { path: string; folder: boolean } | undefined {
    const absolute = this.#withoutLinks(this.#absolute(path));
    if (absolute === undefined) return undefined;
    const entry = this.#entries.get(absolute);
    const found = entry
      ? { path: this.paths.normal(absolute), folder: entry.mode === FOLDER }
      : this.#isUntouched(absolute)
        ? super.find(absolute)
        : undefined;
    if (found && found.path !== this.paths.normal(path)) this.symlinks.set(this.paths.normal(path), found.path);
    return found;
  }

  override list(path: string): string[] {
    const absolute = this.#withoutLinks(this.#absolute(path)) ?? '';
    return (
      this.#names.get(absolute)?.toSorted() ??
      (absolute !== this.#top && this.#isUntouched(absolute) ? super.list(absolute) : [])
    );
  }

  override sizeOf(path: string): number {
    return this.#entries.get(this.#absolute(path))?.size ?? super.sizeOf(path);
  }

  override read(path: string): FileContent {
    const entry = this.#entries.get(this.#absolute(path));
    if (!entry || entry.size > LIMITS.fileBytes) return super.read(path);
    const content = this.#contents.get(path) ?? this.#ifUnchanged(path, entry) ?? this.#checkedOut(path, entry);
    this.#contents.set(path, content);
    return content;
  }

  /** Most files are as they were, and hashing one is much quicker than starting git. */
  #ifUnchanged(path: string, { id, size }: Entry): FileContent | undefined {
    if (this.#disk.find(path)?.folder !== false || this.#disk.sizeOf(path) !== size) return undefined;
    const content = this.#disk.read(path);
    const hash = createHash(id.length === 40 ? 'sha1' : 'sha256').update(`blob ${size}\0`);
    return hash.update(bytesOf(content)).digest('hex') === id ? content : undefined;
  }

  /** With the line ends and filters of a checkout, or every file that has them would seem changed. */
  #checkedOut(path: string, { id }: Entry): FileContent {
    const name = relativePath(this.#top, this.#absolute(path));
    return contentOf(this.#git(this.#top, ['cat-file', '--filters', `--path=${name}`, id]));
  }

  #absolute(path: string): string {
    return joinPath(this.paths.root, this.paths.normal(path));
  }

  #isUntouched(absolute: string): boolean {
    for (let path = absolute; path !== dirName(path); path = dirName(path)) {
      if (path === this.#top) return path === absolute;
      if (this.#untouched.has(path)) return true;
    }
    return absolute !== '';
  }

  /** Undefined for a loop of links. */
  #withoutLinks(absolute: string): string | undefined {
    const names = absolute.split('/');
    let [path, links] = ['/', 0];
    for (let name = names.shift(); name !== undefined; name = names.shift()) {
      const next = joinPath(path, name || '.');
      const entry = this.#entries.get(next);
      if (entry?.mode !== LINK) {
        path = next;
        continue;
      }
      if (++links > MOST_LINKS) return undefined;
      const target = this.#git('.', ['cat-file', 'blob', entry.id]).toString();
      if (target.startsWith('/')) path = '/';
      names.unshift(...target.split('/'));
    }
    return path;
  }

  #git(folder: string, args: readonly string[], failure?: string): Buffer {
    const { error, status, stdout, stderr } = spawnSync('git', args, {
      cwd: this.paths.toNative(folder),
      maxBuffer: Infinity,
    });
    if (error) throw new Refusal(`cannot run git: ${error.message}`);
    if (status !== 0) throw new Refusal(failure ?? `git says: ${stderr.toString().trim()}`);
    return stdout;
  }
}
