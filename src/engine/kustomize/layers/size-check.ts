// When each folder lists the one before it twice, the build doubles at every level and takes long to reach a limit.
// Counting the layers and resources first is quick, since each folder is counted once.

import { attempt, fail, Stop } from '../../failure.ts';
import { LIMITS } from '../../limits.ts';
import { readResources } from '../../resource/read.ts';
import type { Layer } from '../../trace/trace.ts';
import { NOWHERE, type Scalar, stringNode } from '../../yaml/node.ts';
import { Loader } from '../files/loader.ts';
import type { Kustomization } from '../kustomization/fields.ts';
import { findKustomization, readKustomization } from '../kustomization/read.ts';
import type { Usage } from './usage.ts';

const COUNTED = ['layers', 'resources'] as const;

type Count = Pick<Usage, (typeof COUNTED)[number]>;

/** Counting starts once a build has used this share of a limit, so that an early failure is reported first. */
const SHARE_BEFORE_COUNTING = 1 / 25;

/** Watches the folders that a build enters. */
export class SizeCheck {
  readonly #root: Loader;
  readonly #top: Layer;
  readonly #entered = new Set<string>();
  readonly #counts = new Map<string, Count>();

  constructor({ tree, dir }: Loader, top: Layer) {
    this.#top = top;
    // A loader of its own, so that what it looks at does not count as read.
    this.#root = new Loader(tree, dir, false);
  }

  /** Once folders repeat in a sizeable build, fails if the whole tree is sure to pass a limit. */
  enter(dir: string, usage: Usage): void {
    const isSizeable = COUNTED.some((limit) => usage[limit] > LIMITS[limit] * SHARE_BEFORE_COUNTING);
    if (isSizeable && this.#entered.has(dir)) this.#countFolder(this.#root, this.#top.kustomization);
    this.#entered.add(dir);
  }

  #countFolder(loader: Loader, given?: Kustomization): Count {
    const known = this.#counts.get(loader.dir);
    if (known) return known;
    const { resources, bases, components, configMapGenerator, secretGenerator } =
      given ?? readKustomization(loader.read(stringNode(findKustomization(loader, NOWHERE), NOWHERE)).source);
    const generated = [...configMapGenerator, ...secretGenerator].filter(({ behavior }) => behavior === '');
    const count = { layers: 0, resources: generated.length };
    for (const entry of [...resources, ...bases, ...components]) {
      const part = this.#countEntry(loader, entry);
      for (const limit of COUNTED) {
        count[limit] += part[limit];
        if (count[limit] > LIMITS[limit]) fail({ kind: 'limit-exceeded', at: entry, limit });
      }
    }
    this.#counts.set(loader.dir, count);
    return count;
  }

  /** An entry that is broken counts for nothing. The build says what is wrong with it, when it gets there. */
  #countEntry(loader: Loader, entry: Scalar): Count {
    const count = attempt((): Count => {
      if (loader.probe(entry.text) !== 'folder')
        return { layers: 0, resources: readResources(loader.read(entry).source).length };
      const below = this.#countFolder(loader.enter(entry));
      return { ...below, layers: below.layers + 1 };
    });
    if (!(count instanceof Stop)) return count;
    if (count.failure.kind === 'limit-exceeded') throw count;
    return { layers: 0, resources: 0 };
  }
}
