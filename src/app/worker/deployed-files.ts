import type { Deployment } from '../../engine/exports/project.ts';
import type { Trace } from '../../engine/exports/trace.ts';
import { layersOf, stepsOf } from '../../engine/exports/trace.ts';
import { fileOfVia } from '../../workspace/build-choice.ts';

interface DeployedFiles {
  /** The file of the object that is built, and then those of its parents. */
  readonly objects: readonly string[];
  readonly dirs: readonly string[];
  /** What it reads that no parent does. A cluster's folder alone may have hundreds of files. */
  readonly own: readonly string[];
}

/** Unlike a kustomization, an object names its files only by being built. */
export function deployedFiles(trace: Trace, via: readonly string[]): DeployedFiles {
  const objects: string[] = [];
  for (let at: Deployment | undefined = trace.deployment; at; at = at.parent?.run.trace.deployment)
    if (at.object.source) objects.push(at.object.source.file);
  const inherited = trace.deployment?.parent?.run.trace.filesRead;
  const loaded = stepsOf(trace).flatMap(({ step }) =>
    step.action === 'load' ? step.changes.flatMap(({ after }) => after?.node.source?.file ?? []) : [],
  );
  return {
    objects: [...objects, fileOfVia(via)],
    dirs: layersOf(trace.root).flatMap(({ file, dir }) => (file ? dir : [])),
    own: [...loaded, ...[...trace.filesRead].filter((path) => !inherited?.has(path))],
  };
}
