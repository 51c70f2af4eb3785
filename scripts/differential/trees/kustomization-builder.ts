import { type Fields, isFields, type Value } from '../plain-values.ts';
import type { Random } from '../random.ts';
import { asSaved, asYaml, damaged } from './values.ts';

/** A generated resource with its original name, by which patches and replacements can still refer to it. */
export interface KnownResource {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
  readonly value: Fields;
}

/** What all the layers of a tree share. */
export interface Tree {
  readonly random: Random;
  readonly files: Record<string, string>;
  /** The resource ids and var names that are in use, and would conflict if used again. */
  readonly taken: Set<string>;
}

/** Builds one random kustomization, field by field. */
export class KustomizationBuilder {
  readonly tree: Tree;
  readonly random: Random;
  readonly dir: string;
  readonly known: KnownResource[];
  readonly fields: Fields = {};

  constructor(tree: Tree, dir: string, known: KnownResource[]) {
    this.tree = tree;
    this.random = tree.random;
    this.dir = dir;
    this.known = known;
  }

  /** Adds an entry to a list field. */
  add(field: string, entry: Value): void {
    this.fields[field] = [...((this.fields[field] ?? []) as Value[]), entry];
  }

  /** Adds a file with a unique name, and returns that name. */
  file(stem: string, text: string, extension = 'yaml'): string {
    const name = `${stem}${Object.keys(this.tree.files).length}.${extension}`;
    this.tree.files[`${this.dir}/${name}`] = asSaved(this.random, text);
    return name;
  }

  configFile(stem: string, value: Value): string {
    const written = isFields(value) ? damaged(this.random, value, 0.05) : value;
    return this.file(stem, asYaml(this.random, written, true));
  }

  /** Marks a name as used. Returns true if it was free, and occasionally if it was not, to test conflicts. */
  claim(name: string): boolean {
    const free = !this.tree.taken.has(name);
    this.tree.taken.add(name);
    return free || this.random.chance(0.03);
  }

  /** Picks one of the resources so far that passes the test, if any does. */
  pick(wanted: (known: KnownResource) => boolean = () => true): KnownResource | undefined {
    return this.random.pick(this.known.filter(wanted));
  }
}
