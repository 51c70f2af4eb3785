// A Component runs before the overlay's own patches. To change a resource before a shared Component sees it, the
// overlay needs another Component, listed earlier.
import type { Fix } from '../../api.ts';
import { targetsFor } from '../../derive/targets.ts';
import { baseName, joinPath } from '../../kustomize/files/paths.ts';
import { resourcesBefore, stepsOf } from '../../trace/steps.ts';
import { code } from '../../words.ts';
import { changesOf, insertItem, renderYaml } from '../../yaml/edit/index.ts';
import { sameValue } from '../../yaml/equal.ts';
import { itemsOf, type Node, textOf } from '../../yaml/node.ts';
import { freePath, layersChangedBy, listingOf, overlayName, type SharedFix } from './shared-fix.ts';

const HEADER = { apiVersion: 'kustomize.config.k8s.io/v1alpha1', kind: 'Component' };

/** Moves the JSON patch operations that the fix adds into a new Component that belongs to the overlay. */
export function beforeComponent(shared: SharedFix): Fix | undefined {
  const { fix, run, fixed } = shared;
  const [{ layer, fixedLayer } = {}] = layersChangedBy(shared);
  const listing = layer?.component ? listingOf(run.trace.root, layer.at) : undefined;
  if (!layer || !listing) return undefined;

  const written = stepsOf(run.trace).flatMap(({ step }) => step.patch?.documents.flatMap(itemsOf) ?? []);
  const isAdded = (operation: Node): boolean =>
    Object.hasOwn(fix.changes, operation.source?.file ?? '') && !written.some((old) => sameValue(old, operation));
  const patches = stepsOf(fixed.trace).flatMap((placed) => {
    const { patch } = placed.step;
    const added = placed.layers[1] === fixedLayer ? (patch?.documents.flatMap(itemsOf).filter(isAdded) ?? []) : [];
    if (!patch || added.length === 0) return [];
    const targets = targetsFor(patch.matched, resourcesBefore(fixed.trace, placed));
    return targets.map((target) => ({ target, patch: renderYaml(added).trimEnd() }));
  });
  if (patches.length === 0) return undefined;

  const dir = freePath(shared, `before-${baseName(layer.dir)}`);
  return {
    title: `${fix.title}, in ${overlayName(run)} only`,
    changes: {
      ...changesOf([insertItem(listing.list, listing.index, baseName(dir))]),
      [joinPath(dir, 'kustomization.yaml')]: renderYaml({ ...HEADER, patches }),
    },
    note: `A new Component does it before ${code(textOf(listing.entry))} runs.`,
  };
}
