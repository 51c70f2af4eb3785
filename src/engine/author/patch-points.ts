// The points in a build at which a new patch can run, with the resources as they are at each point.
import type { Field } from '../derive/new-files.ts';
import { memoize } from '../memoize.ts';
import { idOf } from '../resource/identity.ts';
import type { Resource } from '../resource/resource.ts';
import { followsPatches } from '../trace/patch-order.ts';
import { type PlacedStep, resourcesBefore, stepsOf } from '../trace/steps.ts';
import type { Trace } from '../trace/trace.ts';
import type { EarlierNames } from './rebase.ts';

export interface PatchPoint {
  /** The field of the built kustomization to which the patch is appended. */
  readonly field: Field;
  readonly resources: ReadonlyMap<string, Resource>;
  readonly names: EarlierNames;
}

const FINAL_PASSES = ['hash', 'nameReference', 'vars', 'localConfig', 'buildMetadata'];

export const patchPointsOf = memoize((trace: Trace): readonly PatchPoint[] => [
  pointBefore(trace, 'patches', followsPatches),
  pointBefore(trace, 'transformers', (placed) => followsPatches(placed) && FINAL_PASSES.includes(placed.step.action)),
]);

function pointBefore(trace: Trace, field: Field, isLater: (placed: PlacedStep) => boolean): PatchPoint {
  const steps = stepsOf(trace);
  const index = steps.find(isLater)?.index ?? steps.length;
  const met = resourcesBefore(trace, { scopeStart: 0, index });
  const resources = new Map(met.map((resource) => [resource.lineage, resource]));
  const names = trace.output.flatMap(({ lineage, node }): [string, string][] => {
    const { name } = idOf(resources.get(lineage)?.node ?? node);
    return name === idOf(node).name ? [] : [[idOf(node).name, name]];
  });
  return { field, resources, names: new Map(names) };
}
