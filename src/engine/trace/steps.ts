import { addTo } from '../group.ts';
import { memoize } from '../memoize.ts';
import type { Resource } from '../resource/resource.ts';
import type { Change, Layer, Step, Trace } from './trace.ts';

export interface PlacedStep {
  readonly step: Step;
  /** Its position among all steps, from 0. */
  readonly index: number;
  /** From the root down to the layer that ran it. */
  readonly layers: readonly Layer[];
  /** The last of `layers`. */
  readonly layer: Layer;
  /** The position of the first step whose resources this one can see. */
  readonly scopeStart: number;
}

/** Every step, in the order of execution. */
export const stepsOf = memoize((trace: Trace): readonly PlacedStep[] => {
  const steps: PlacedStep[] = [];
  const visit = (layer: Layer, above: readonly Layer[], parentStart: number): void => {
    const layers = [...above, layer];
    const scopeStart = layer.component ? parentStart : steps.length;
    for (const child of layer.children) {
      if (child.kind === 'layer') visit(child, layers, scopeStart);
      else steps.push({ step: child, index: steps.length, layers, layer, scopeStart });
    }
  };
  visit(trace.root, [], 0);
  return steps;
});

export function lineageOf({ before, after }: Change): string {
  return ((after ?? before) as Resource).lineage;
}

function replay(steps: readonly PlacedStep[]): Resource[] {
  const resources = new Map<string, Resource>();
  for (const { step } of steps) {
    for (const change of step.changes) {
      if (change.after) resources.set(change.after.lineage, change.after);
      else resources.delete(lineageOf(change));
    }
  }
  return [...resources.values()];
}

/** The resources that a step was given. This replays the run, so ask only when there is something to explain. */
export function resourcesBefore(
  trace: Trace,
  { scopeStart, index }: Pick<PlacedStep, 'scopeStart' | 'index'>,
): Resource[] {
  return replay(stepsOf(trace).slice(scopeStart, index));
}

export function resourcesAfter(trace: Trace, { scopeStart, index }: PlacedStep): Resource[] {
  return replay(stepsOf(trace).slice(scopeStart, index + 1));
}

export interface PlacedChange {
  readonly change: Change;
  readonly placed: PlacedStep;
}

/** What happened to each resource, by lineage, oldest first. */
export const changesByLineage = memoize((trace: Trace): ReadonlyMap<string, readonly PlacedChange[]> => {
  const changes = new Map<string, PlacedChange[]>();
  for (const placed of stepsOf(trace)) {
    for (const change of placed.step.changes) addTo(changes, lineageOf(change), { change, placed });
  }
  return changes;
});

/** Each resource as it was loaded or generated, before any patch or transformer. */
export function baseResources(trace: Trace): Resource[] {
  return [...changesByLineage(trace).values()].flatMap(([first]) => first?.change.after ?? []);
}

/** The step that the run stopped in. A run can also stop between steps, as on a broken kustomization. */
export function failedStep(trace: Trace): PlacedStep | undefined {
  const last = stepsOf(trace).at(-1);
  return last?.step.failed ? last : undefined;
}

/** The layers that were under way at the failure, from the root down. */
export function failedLayers({ root, stop }: Trace): Layer[] {
  const layers: Layer[] = [];
  for (let layer: Layer | Step | undefined = stop && root; layer?.kind === 'layer'; ) {
    layers.push(layer);
    const last: Layer | Step | undefined = layer.children.at(-1);
    layer = last?.failed ? last : undefined;
  }
  return layers;
}

/** Every layer, parents first. */
export const layersOf: (layer: Layer) => readonly Layer[] = memoize((layer) => [
  layer,
  ...layer.children.flatMap((child) => (child.kind === 'layer' ? layersOf(child) : [])),
]);
