// Caches the Project and the output of each build, from one version of the files to the next.
import type { GitopsInput } from '../gitops/stage.ts';
import { createFileCache } from '../kustomize/files/file-tree.ts';
import type { KustomizeInput } from '../kustomize/stage.ts';
import { memoize } from '../memoize.ts';
import type { Run, Runner } from '../trace/trace.ts';
import { VariantCache } from '../variant-cache.ts';
import { deploymentsIn } from './deployments.ts';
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

const cachesOf = memoize((runner: Runner) => {
  const files = createFileCache();
  return {
    projectOf: memoize(
      (input: BuildsInput) => new Project(flagsOf(input), files, (tree) => deploymentsIn(input, tree, runner)),
    ),
    outputs: new VariantCache<Remembered>(
      CAPACITY,
      ({ stdout, dependencies }) => stdout.length + dependencies.length * OVERHEAD_PER_DEPENDENCY,
    ),
  };
});

type BuildsInput = KustomizeInput | GitopsInput;

function flagsOf(input: BuildsInput): Omit<KustomizeInput, 'tool'> {
  return input.tool === 'kustomize' ? input : { files: input.files, root: input.root, symlinks: input.symlinks };
}

export function projectOf(input: BuildsInput, runner: Runner): Project {
  return cachesOf(runner).projectOf(input);
}

/** Returns a build's output. The build runs again only if a file that it depends on has changed. */
export function printedBy(build: Build, project: Project, runner: Runner): Printed {
  const { outputs } = cachesOf(runner);
  const dependencies = build.deployed ? [] : project.dependenciesOf(build);
  const isCurrent = ({ dependencies: old }: Remembered): boolean =>
    old.length === dependencies.length && old.every((dependency, index) => dependency === dependencies[index]);
  const known = outputs.find(build.id, isCurrent);
  if (known) return known;
  const { exit, stdout, stderr, trace } = runner(build.input);
  const { kind, at } = trace.stop?.failure ?? {};
  const printed = { exit, stdout, stderr, failure: at && [kind, at.source?.file, at.start].join('\0') };
  // A deployed build may depend on any file. The runner keeps it for as long as the files are the same.
  if (!build.deployed) outputs.add(build.id, { ...printed, dependencies });
  return printed;
}
