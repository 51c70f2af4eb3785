import type { Node } from '../yaml/node.ts';

/** An edit copies the maps and lists on its path. A version that copied at most this many values is always kept. */
const ALWAYS_KEPT = 256;
const ONE_KEPT_IN = 8;

/**
 * The versions of a document after each of a series of edits. Thousands of edits to one large map would each keep a
 * copy of it. So only some such versions are kept, and the others are recomputed on demand.
 */
export class Versions {
  readonly #kept: (Node | undefined)[];
  readonly #redo: (edit: number, before: Node) => Node;
  /** The last two recomputed versions. Callers read in order, and need the versions before and after each edit. */
  #recent: readonly { index: number; node: Node }[] = [];

  constructor(first: Node, redo: (edit: number, before: Node) => Node) {
    this.#kept = [first];
    this.#redo = redo;
  }

  /** Adds a version, and returns how many of its copied values stay in memory. */
  add(version: Node, copiedValues: number): number {
    const keeps = copiedValues <= ALWAYS_KEPT || this.#kept.length % ONE_KEPT_IN === 0;
    this.#kept.push(keeps ? version : undefined);
    return keeps ? copiedValues : 0;
  }

  /** The version after this many edits. */
  at(index: number): Node {
    const known = this.#kept[index] ?? this.#recent.find((recent) => recent.index === index)?.node;
    if (known) return known;
    const node = this.#redo(index - 1, this.at(index - 1));
    this.#recent = [...this.#recent.slice(-1), { index, node }];
    return node;
  }
}
