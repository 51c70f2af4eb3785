import { layersOf, stepsOf, type Trace } from '../../engine/exports/trace.ts';
import { fileOfVia, mayDeploy } from '../../workspace/build-choice.ts';
import { chainOf } from '../../workspace/chain.ts';
import type { Workspace } from '../../workspace/workspace.ts';

interface DeployedFiles {
  /** The file of the object that is built, and then those of its parents. */
  readonly objects: readonly string[];
  readonly dirs: readonly string[];
  /** What it reads that no parent does. A cluster's folder alone may have hundreds of files. */
  readonly own: readonly string[];
}

/** Unlike a kustomization, an object names its files only by being built. */
export function deployedFiles(trace: Trace, { files, dir, via = [] }: Workspace): DeployedFiles {
  const chain = chainOf(trace)
    .flatMap(({ object }) => object.source?.file ?? [])
    .toReversed();
  const objects = [...chain, fileOfVia(via)];
  // A half-typed object breaks its parent's build. Then the trace is the parent's, and none of its files belong here.
  if (chain.length < via.length) {
    const failed = trace.stop?.failure.at.source?.file ?? '';
    const own = Object.hasOwn(files, failed) ? [failed] : [];
    return { objects: [...own.filter((path) => mayDeploy(files[path])), ...objects], dirs: [dir], own };
  }
  const inherited = trace.deployment?.parent?.run.trace.filesRead;
  const loaded = stepsOf(trace).flatMap(({ step }) =>
    step.action === 'load' ? step.changes.flatMap(({ after }) => after?.node.source?.file ?? []) : [],
  );
  return {
    objects,
    dirs: layersOf(trace.root).flatMap((layer) => (layer.file ? layer.dir : [])),
    own: [...loaded, ...[...trace.filesRead].filter((path) => !inherited?.has(path))],
  };
}
