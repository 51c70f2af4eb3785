// Applies a strategic merge patch to resources, with the steps that kustomize adds before and after the merge
// (kustomize: api/resource/resource.go).
import { fail } from '../../failure.ts';
import { memoize } from '../../memoize.ts';
import { type Merged, strategicMerge } from '../../patch/kustomize-merge.ts';
import { hasFlag, originalId, rememberId } from '../../resource/bookkeeping.ts';
import { apiVersionOf, idKey, idOf } from '../../resource/identity.ts';
import {
  annotationsOf,
  labelsOf,
  withAnnotations,
  withLabels,
  withName,
  withNamespace,
  withoutTags,
  withText,
} from '../../resource/metadata.ts';
import { type Resource, withNode } from '../../resource/resource.ts';
import type { Schema } from '../../schema/schema.ts';
import { get, getIn, type MapNode, type Node } from '../../yaml/node.ts';
import type { ResourceSet } from '../resource-set/resource-set.ts';
import { withAnyId, withCurrentId } from '../resource-set/select.ts';

/** The resources that these patches identify by kind and name, without duplicates. */
export function namedBy(documents: readonly MapNode[], resources: ResourceSet, schema: Schema): Resource[] {
  return [...new Set(documents.flatMap((document) => withAnyId(resources, originalId(document), schema)))];
}

/** Finds the resource for a patch that has no `target`. Fails unless exactly one matches. */
export function targetOf(document: MapNode, resources: ResourceSet, schema: Schema): Resource {
  const id = originalId(document);
  const matches = withAnyId(resources, id, schema);
  const at = getIn(document, ['metadata', 'name']) ?? document;
  if (matches.length > 1) fail({ kind: 'smp-several-matches', at, document, id, matches });
  return matches[0] ?? fail({ kind: 'smp-no-match', at, document, id, candidates: resources.all() });
}

/** `document` is the patch as written, for the trace. `patch` is the version that is merged, which may differ. */
export function mergeInto(
  resources: ResourceSet,
  resource: Resource,
  document: MapNode,
  patch: MapNode,
  schema: Schema,
): void {
  resources.revise(resource, patch, () => {
    const { after, lists } = merged(resource.node, patch, schema);
    return { after: after ? withNode(resource, after) : null, document, lists };
  });
}

/**
 * Applies a patch as `patchesStrategicMerge` does, and `patches` with a `target`
 * (kustomize: api/resmap/reswrangler.go). Both merge a copy of the patch whose labels and annotations are converted to
 * strings, so `null` does not delete a label or annotation. Afterwards both check for duplicate ids.
 */
export function mergeCopyInto(
  resources: ResourceSet,
  targets: readonly Resource[],
  document: MapNode,
  patch: MapNode,
  schema: Schema,
): void {
  for (const resource of targets) {
    const copy = copyFor(patch, resource.node);
    mergeInto(resources, resource, document, copy, schema);
  }
  for (const { lineage, node } of targets) {
    const patched = resources.get(lineage);
    if (!patched || idKey(idOf(patched.node), schema) === idKey(idOf(node), schema)) continue;
    const [earlier, resource] = withCurrentId(resources, idOf(patched.node), schema);
    if (earlier && resource)
      fail({ kind: 'duplicate-resource-id', at: getIn(document, ['metadata', 'name']) ?? document, resource, earlier });
  }
}

const copiesOf = memoize((_: MapNode) => new Map<string, MapNode>());

function copyFor(patch: MapNode, resource: MapNode): MapNode {
  const apiVersion = apiVersionOf(idOf(resource));
  const copies = copiesOf(patch);
  let copy = copies.get(apiVersion);
  if (!copy) {
    // kustomize also rewrites the copy's name, without its tag. That matters only if the patch may rename.
    const named = hasFlag(patch, 'allowNameChange') ? withoutTags(patch, ['name']) : patch;
    const inStrings = withAnnotations(withLabels(named, labelsOf(patch)), annotationsOf(patch));
    copy = withText(withNamespace(inStrings, idOf(patch).namespace, patch), 'apiVersion', apiVersion, patch);
    copies.set(apiVersion, copy);
  }
  return copy;
}

function merged(resource: MapNode, patch: MapNode, schema: Schema): Merged {
  // kustomize reads the annotations of every patch, even one that deletes, and usually panics if they are a list.
  annotationsOf(patch);
  const mayRename = hasFlag(patch, 'allowNameChange');
  const mayChangeKind = hasFlag(patch, 'allowKindChange');
  const result = strategicMerge(mayRename || mayChangeKind ? rememberId(resource, schema) : resource, patch, schema);
  if (!result.after) return result;
  // kustomize lets the merge change the kind, name and namespace, and then restores the old values.
  const { kind, name, namespace } = idOf(resource);
  const old = (field: string): Node => get(get(resource, 'metadata'), field) ?? resource;
  let after = mayChangeKind ? result.after : withText(result.after, 'kind', kind, get(resource, 'kind') ?? resource);
  if (!mayRename) after = withName(after, name, old('name'));
  after = withNamespace(after, namespace, old('namespace'));
  // Leave an unchanged resource as the same object: that is how callers know that the patch had no effect.
  if (after !== resource) after = withoutTags(after, mayRename ? ['namespace'] : ['name', 'namespace']);
  return { after, lists: result.lists };
}
