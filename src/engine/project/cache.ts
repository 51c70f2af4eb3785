// What an engine keeps of its project from one version of the files to the next.
import { createFileCache } from '../kustomize/files/file-tree.ts';
import type { KustomizeInput } from '../kustomize/stage.ts';
import { memoize } from '../memoize.ts';
import type { Run, Runner } from '../trace/trace.ts';
import { VariantCache } from '../variant-cache.ts';
import { type Build, Project } from './project.ts';

export type Printed = Pick<Run, 'exit' | 'stdout'>;

interface Remembered extends Printed {
  readonly dependencies: readonly unknown[];
}

/** In characters. Traces are not kept, since a repository has hundreds of builds. */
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

/** Runs the build only if a file that it reaches has changed since it last ran. */
export function printedBy(build: Build, project: Project, runner: Runner): Printed {
  const { outputs } = cachesOf(runner);
  const dependencies = project.dependenciesOf(build);
  const isCurrent = ({ dependencies: old }: Remembered): boolean =>
    old.length === dependencies.length && old.every((dependency, index) => dependency === dependencies[index]);
  const known = outputs.find(build.id, isCurrent);
  if (known) return known;
  const { exit, stdout } = runner(build.input);
  outputs.add(build.id, { exit, stdout, dependencies });
  return { exit, stdout };
}
