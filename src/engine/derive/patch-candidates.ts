// The patches that might make one change to one resource. Only a rebuild tells which of them do.

import { groupBy } from '../group.ts';
import { memoize } from '../memoize.ts';
import { documentOf } from '../resource/document.ts';
import { apiVersionOf, idOf, sameGvk } from '../resource/identity.ts';
import type { Resource } from '../resource/resource.ts';
import type { Schema } from '../schema/schema.ts';
import { childrenOf, type MapNode, NOWHERE, type Node } from '../yaml/node.ts';
import { fromPlain } from '../yaml/plain.ts';
import { withEmptiedAnnotations } from './emptied.ts';
import { deriveJsonPatch } from './json-patch.ts';
import { deriveStrategicPatch, withIdentity } from './strategic-patch.ts';
import { type Target, targetsFor } from './targets.ts';

export type CandidateType = 'strategic' | 'json';

export interface PatchCandidate {
  readonly type: CandidateType;
  /** As the patch meets it. */
  readonly resource: Resource;
  readonly patch: Node;
  /** What its entry needs besides the patch. */
  readonly settings: { readonly target?: Target; readonly options?: { readonly allowNameChange: true } };
  /** How many values it spells out, beyond those that name the resource. */
  readonly size: number;
}

/** A resource among those that a patch could hit in its place. */
export interface CandidateContext {
  readonly resource: Resource;
  readonly among: ReadonlyMap<string, Resource>;
  readonly schema: Schema;
}

/** Undefined where this type of patch cannot turn the resource into `printed`. */
export function candidateOf(
  type: CandidateType,
  context: CandidateContext,
  printed: MapNode,
): PatchCandidate | undefined {
  const { resource, schema } = context;
  const before = documentOf(resource);
  const wanted = withEmptiedAnnotations(before, printed);
  if (type === 'json') {
    const patch = deriveJsonPatch(before, wanted);
    return { type, resource, patch, settings: { target: targetOf(context) }, size: valuesIn(patch) };
  }
  if (!isMergeable(before, wanted)) return undefined;
  const { patch } = deriveStrategicPatch(before, wanted, schema, 'kustomize');
  const settings =
    idOf(before).name === idOf(wanted).name
      ? {}
      : { target: targetOf(context), options: { allowNameChange: true as const } };
  return { type, resource, patch: withIdentity(patch, before), settings, size: valuesIn(patch) };
}

/** Whether all that tells the resource from others, but for its name, stays the same. */
export function isMergeable(before: Node, after: Node): boolean {
  return sameGvk(idOf(before), idOf(after)) && idOf(before).namespace === idOf(after).namespace;
}

/** kustomize drops local config only after it has updated the references to it, which a deletion would undo. */
const REMOVALS = [{ $patch: 'delete' }, { metadata: { annotations: { 'config.kubernetes.io/local-config': 'true' } } }];

export function removalsOf(resource: Resource): PatchCandidate[] {
  return REMOVALS.map((body) => {
    const patch = withIdentity(fromPlain(body, NOWHERE) as MapNode, documentOf(resource));
    return { type: 'strategic', resource, patch, settings: {}, size: 1 };
  });
}

export function valuesIn(node: Node): number {
  return childrenOf(node).reduce((count, child) => count + valuesIn(child), 0) || 1;
}

const namesakesIn = memoize((resources: CandidateContext['among']) =>
  groupBy([...resources.values()], ({ node }) => idOf(node).name),
);

function targetOf({ resource, among }: CandidateContext): Target {
  const id = idOf(resource.node);
  const namesakes = namesakesIn(among).get(id.name) ?? [];
  const isInSeveralVersions = namesakes.some(
    ({ node }) => idOf(node).kind === id.kind && apiVersionOf(idOf(node)) !== apiVersionOf(id),
  );
  return {
    ...(isInSeveralVersions && { group: id.group || undefined, version: id.version }),
    ...targetsFor([resource], namesakes)[0],
  };
}
