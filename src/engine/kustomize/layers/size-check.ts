// If each folder lists the one before it twice, the build doubles at every level and takes long to reach a limit.
// Counting layers and resources ahead finds that out quickly, since each folder is counted only once.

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

/** Counting starts only after a build has used this share of a limit, so that an early failure is still reported. */
const SHARE_BEFORE_COUNTING = 1 / 25;

/** Stops a build early if it is certain to exceed the limit on layers or resources. */
export class SizeCheck {
  readonly #root: Loader;
  readonly #top: Layer;
  readonly #entered = new Set<string>();
  readonly #counts = new Map<string, Count>();

  constructor({ tree, dir }: Loader, top: Layer) {
    this.#top = top;
    // A separate loader, so that the files it counts are not recorded as read by the build.
    this.#root = new Loader(tree, dir, false);
  }

  /** Called for each folder. When a large build enters a folder a second time, this counts the whole tree. */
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

  /** A broken entry counts as zero. The build reports the error when it reaches that entry. */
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
