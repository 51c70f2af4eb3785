// Gives a transcript's commands their files. A file that changes between two commands becomes two files.
import type { FileContent } from '../../../engine/api.ts';
import { baseName, isWithin, joinPath, SCRIPT_FILE, STATE_FILE } from '../../../engine/exports/files.ts';
import { type Block, type Call, isFile, textOf } from './block.ts';

export class TranscriptFiles {
  readonly contents = new Map<string, FileContent>();
  readonly sources = new Map<string, Block>();
  readonly missing: string[] = [];
  readonly #blocks: readonly Block[];
  readonly #calls: readonly Call[];
  readonly #used = new Set<Block>();
  /** By the path that the transcript gives: the last version, and its path in the workspace. */
  readonly #latest = new Map<string, { block?: Block; path: string }>();

  constructor(blocks: readonly Block[], calls: readonly Call[]) {
    this.#blocks = blocks;
    this.#calls = calls;
    // A here-document belongs to its own command, and to no earlier `-f`.
    for (const call of calls) {
      const block = this.#inputBlock(call);
      if (block) this.#used.add(block);
    }
  }

  add(path: string, content: FileContent, ...blocks: Block[]): string {
    this.contents.set(path, content);
    if (blocks[0]) this.sources.set(path, blocks[0]);
    for (const block of blocks) this.#used.add(block);
    return path;
  }

  /** The manifest that follows a command. */
  takePrintedBy({ after }: Call): Block[] {
    const block = this.#blocks[after + 1];
    if (block?.sort !== 'manifest' || (block.path && block.namedBy !== 'mention') || this.#used.has(block)) return [];
    this.#used.add(block);
    return [block];
  }

  unusedManifests(): Block[] {
    return this.#blocks.filter((block) => this.#isSpare(block) && block.sort === 'manifest');
  }

  /** Every file that has a path, for a command that reads more files than it names. */
  takeNamed(folder = '.'): void {
    for (const block of this.#blocks) {
      const path = block.path ?? (block.sort === 'kustomization' ? 'kustomization.yaml' : undefined);
      if (path && isFile(block) && isWithin(path, folder) && !this.#used.has(block) && !this.contents.has(path))
        this.#latest.set(path, { block, path: this.add(path, block.content, block) });
    }
  }

  /** A here-document becomes a file, named after its kind. */
  inputOf(call: Call): string | undefined {
    if (call.input === undefined) {
      const [, shown] =
        /\bcat +(\S+) *\||< *([^\s<]+)/.exec(textOf(this.#blocks[call.after] ?? ({} as Block)))?.filter(Boolean) ?? [];
      return shown && this.fileOf(shown, call);
    }
    const kind = /^kind: *["']?(\w+)/m.exec(call.input)?.[1] ?? 'input';
    const block = this.#inputBlock(call);
    return this.add(this.#freePath(`${kind.toLowerCase()}.yaml`), call.input, ...(block ? [block] : []));
  }

  /** The version of a file that a command would have read. */
  fileOf(written: string, call: Call): string {
    const { after, cwd } = call;
    const given = joinPath(cwd, written);
    const wanted = /^(?:\/|\.\.\/|~)/.test(written) || given.startsWith('../') ? baseName(written) : given;
    if (this.#blocks.some(({ path }) => path && path !== wanted && isWithin(path, wanted))) {
      this.takeNamed(wanted);
      return wanted;
    }
    const latest = this.#latest.get(wanted);
    const since = latest?.block ? this.#blocks.indexOf(latest.block) + 1 : 0;
    const above = this.#blocks.slice(since, after).filter((block) => this.#isSpare(block));
    const below = latest ? [] : this.#blocks.slice(after).filter((block) => this.#isSpare(block));
    const isNamed = ({ path }: Block): boolean => baseName(path ?? '') === baseName(wanted);
    // What a cluster printed has a uid.
    const isUnnamed = (block: Block): boolean =>
      !block.path && block.sort !== 'other' && !/^ {2}uid: /m.test(textOf(block));
    // Where there are more manifests than commands to read them, the first ones were there already.
    const readers = this.#calls.slice(this.#calls.indexOf(call)).filter(readsFile).length;
    const [unnamed] = above.filter(isUnnamed).slice(-Math.max(1, readers));
    const block = above.findLast(isNamed) ?? below.find(isNamed) ?? unnamed ?? below.find(isUnnamed);
    if (!block && latest) return latest.path;
    const path = this.#freePath(wanted);
    this.#latest.set(wanted, { block, path });
    if (block) return this.add(path, block.content, block);
    this.missing.push(path);
    return this.add(path, '# The text does not show this file. Paste it here.\n');
  }

  #inputBlock({ input, after }: Call): Block | undefined {
    const block = this.#blocks[after - 1];
    return input !== undefined && block?.content === input ? block : undefined;
  }

  #isSpare(block: Block): boolean {
    return isFile(block) && block.isOutput !== 'yes' && !this.#used.has(block);
  }

  #freePath(wanted: string): string {
    let path = wanted;
    for (let copy = 2; this.contents.has(path) || path === SCRIPT_FILE || path === STATE_FILE; copy++)
      path = wanted.replace(/(\.\w+)?$/, `-${copy}$1`);
    return path;
  }
}

function readsFile({ words, input }: Call): boolean {
  return input === undefined && words.some((word) => /^(?:-f|--filename|--patch-file)\b/.test(word));
}
