// Caches the Project and the output of each build, from one version of the files to the next.
import { createFileCache } from '../kustomize/files/file-tree.ts';
import type { KustomizeInput } from '../kustomize/stage.ts';
import { memoize } from '../memoize.ts';
import type { Run, Runner } from '../trace/trace.ts';
import { VariantCache } from '../variant-cache.ts';
import { type Build, Project } from './project.ts';

export interface Printed extends Pick<Run, 'exit' | 'stdout' | 'stderr'> {
  /** Identifies the failure. It is equal for two builds that fail for the same reason at the same place. */
  readonly failure?: string;
}

interface Remembered extends Printed {
  readonly dependencies: readonly unknown[];
}

/** The cache's size in characters. It keeps outputs but not traces, since a repository may have hundreds of builds. */
const CAPACITY = 64 * 1024 * 1024;
const OVERHEAD_PER_DEPENDENCY = 16;

const cachesOf = memoize((_: Runner) => {
  const files = createFileCache();
  return {
    projectOf: memoize((input: KustomizeInput) => new Project(input, files)),
    outputs: new VariantCache<Remembered>(
      CAPACITY,
      ({ stdout, dependencies }) => stdout.length + dependencies.length * OVERHEAD_PER_DEPENDENCY,
    ),
  };
});

export function projectOf(input: KustomizeInput, runner: Runner): Project {
  return cachesOf(runner).projectOf(input);
}

/** Returns a build's output. The build runs again only if a file that it depends on has changed. */
export function printedBy(build: Build, project: Project, runner: Runner): Printed {
  const { outputs } = cachesOf(runner);
  const dependencies = project.dependenciesOf(build);
  const isCurrent = ({ dependencies: old }: Remembered): boolean =>
    old.length === dependencies.length && old.every((dependency, index) => dependency === dependencies[index]);
  const known = outputs.find(build.id, isCurrent);
  if (known) return known;
  const { exit, stdout, stderr, trace } = runner(build.input);
  const { kind, at } = trace.stop?.failure ?? {};
  const printed = { exit, stdout, stderr, failure: at && [kind, at.source?.file, at.start].join('\0') };
  outputs.add(build.id, { ...printed, dependencies });
  return printed;
}
