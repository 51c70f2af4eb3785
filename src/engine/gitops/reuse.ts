// Keeps finished builds from one version of the files to the next, so that an edit rebuilds only what it reaches.
import type { FileTree, TreeEntry } from '../kustomize/files/file-tree.ts';
import { memoize } from '../memoize.ts';
import type { Run } from '../trace/trace.ts';
import { VariantCache } from '../variant-cache.ts';
import type { Deployment } from './deployer.ts';
import type { Rendering, Surroundings } from './rendering.ts';
import { isSameNode } from './same-node.ts';

interface Kept {
  readonly run: Run;
  /** A build walks folders and looks for optional files, so any new or removed path may matter. */
  readonly paths: string;
  readonly entries: ReadonlyMap<string, TreeEntry>;
  readonly lookups: Rendering['lookups'];
}

/** In characters of output. A trace takes several times the memory of what it prints. */
const CAPACITY = 16 * 1024 * 1024;
const OVERHEAD_PER_BUILD = 2048;

export class KeptBuilds {
  readonly #builds = new VariantCache<Kept>(CAPACITY, ({ run }) => run.stdout.length + OVERHEAD_PER_BUILD);
  #lastPaths = '';

  /** Gives the same string while the paths stay the same, which makes comparing them cheap. */
  readonly #pathsOf = memoize((tree: FileTree): string => {
    const paths = [...tree.contents.keys()].join('\0');
    if (paths !== this.#lastPaths) this.#lastPaths = paths;
    return this.#lastPaths;
  });

  keep(run: Run, { around, filesRead, lookups }: Rendering): void {
    const { tree } = around.repository;
    const entries = new Map([...filesRead].map((file) => [file, tree.entry(file)]));
    this.#builds.add(keyOf(around), { run, paths: this.#pathsOf(tree), entries, lookups });
  }

  /** An earlier build that gives what the one of `start` would, as a build of the present files. */
  find(start: () => Rendering): Run | undefined {
    let now = start();
    const { around, object } = now;
    const { tree } = around.repository;
    const kept = this.#builds.find(keyOf(around), ({ run, paths, entries, lookups }) => {
      if (paths !== this.#pathsOf(tree) || !isSameNode(run.trace.deployment?.object, object)) return false;
      if (![...entries].every(([file, entry]) => tree.entry(file) === entry)) return false;
      now = start();
      return lookups.every((holds) => holds(now));
    });
    if (!kept) return undefined;
    const { trace } = kept.run;
    const filesRead = new Set([...kept.entries.keys(), ...now.filesConsulted]);
    const deployment = { ...(trace.deployment as Deployment), parent: now.parent };
    return { ...kept.run, trace: { ...trace, input: around.input, filesRead, deployment } };
  }
}

function keyOf({ input: { files: _, ...settings } }: Surroundings): string {
  return JSON.stringify(settings);
}
