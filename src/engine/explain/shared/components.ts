// Turns a Kustomization into a Component, or back.

import { failedLayers } from '../../trace/steps.ts';
import type { Layer, Trace } from '../../trace/trace.ts';
import { code } from '../../words.ts';
import { addEntry, type Edit } from '../../yaml/edit/index.ts';
import { get, type MapNode } from '../../yaml/node.ts';
import { type Candidate, candidate } from '../finding.ts';
import { listingOf, relist, setOrRemove } from './edits.ts';

type LayerKind = 'Kustomization' | 'Component';

export const SEES_ONLY_ITS_OWN =
  'A folder under `resources` is built on its own, and sees only what it lists itself. A Component works on the resources of the kustomization that lists it.';

export function headerOf(kind: LayerKind): { apiVersion: string; kind: string } {
  return { apiVersion: `kustomize.config.k8s.io/${kind === 'Component' ? 'v1alpha1' : 'v1beta1'}`, kind };
}

export function declaring(root: MapNode, kind: LayerKind): Edit[] {
  const first = root.keys.find(({ text }) => text !== 'apiVersion')?.text;
  return Object.entries(headerOf(kind)).flatMap(([key, value]) =>
    get(root, key) ? setOrRemove(root, [key], value) : addEntry(root, key, value, first),
  );
}

/** Makes the last of these layers a Component, so that it sees the resources of the layer that lists it. */
export function becomingComponent(trace: Trace, layers: readonly Layer[] = failedLayers(trace)): Candidate[] {
  const { at, dir, kustomization, component } = layers.at(-1) ?? trace.root;
  const listing = listingOf(trace, at, layers);
  if (!listing || !kustomization || component) return [];
  const edits = [declaring(kustomization.node, 'Component'), relist(listing, 'components')];
  return [candidate(`Make ${code(dir)} a Component`, edits)];
}
