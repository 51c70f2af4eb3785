// Applies a JSON patch to resources, with the steps that kustomize adds before and after the operations
// (kustomize: api/internal/builtins/PatchTransformer.go).
import { fail } from '../../failure.ts';
import { memoize } from '../../memoize.ts';
import { applyJsonPatch, readOperations } from '../../patch/json-patch.ts';
import type { Operation } from '../../patch/records.ts';
import { rememberId, withBookkeepingOf } from '../../resource/bookkeeping.ts';
import type { Resource } from '../../resource/resource.ts';
import type { Schema } from '../../schema/schema.ts';
import { afterJsonRoundTrip, toJsonForm } from '../../yaml/json-form.ts';
import type { MapNode, Node, Source } from '../../yaml/node.ts';
import { readJson, readYamlAsJson } from '../../yaml/read-json.ts';
import { requireReadable } from '../../yaml/reprint-lines.ts';
import type { Context } from '../plugin.ts';
import type { ResourceSet } from '../resource-set/resource-set.ts';
import type { Revised } from '../resource-set/reuse.ts';

export interface JsonPatch {
  readonly document: Node;
  readonly operations: readonly Operation[];
  readonly verbatim: boolean;
}

/** kustomize parses a patch that starts with `[` as JSON, so it must be valid JSON even if it is valid YAML. */
export function isVerbatim(source: Source): boolean {
  return source.text.startsWith('[');
}

export function jsonPatchOf(document: Node, verbatim: boolean): JsonPatch {
  return { document, operations: operationsOf(document), verbatim };
}

export function readJsonPatchDocument(source: Source, verbatim: boolean): Node {
  return verbatim ? readJson(source) : readYamlAsJson(source);
}

const operationsOf = memoize(readOperations);

/**
 * With `remembersId`, each resource's id is first recorded in its annotations, as `patches` does. As a side effect
 * `metadata.annotations` exists, so the patch can add to it.
 */
export function applyToEach(
  resources: ResourceSet,
  targets: readonly Resource[],
  patch: JsonPatch,
  context: Context,
  remembersId: boolean,
): void {
  const { stock } = context;
  const schema = remembersId ? context.schema : undefined;
  for (const resource of targets)
    resources.revise(resource, patch.document, () => apply(resource, patch, stock, schema));
}

function apply(
  resource: Resource,
  { document, operations, verbatim }: JsonPatch,
  stock: boolean,
  schema: Schema | undefined,
): Revised {
  const before = schema ? rememberId(resource.node, schema) : resource.node;
  requireReadable(before);
  const { after, runs } = applyJsonPatch(toJsonForm(before), operations, { tool: 'kustomize', stock, verbatim });
  if (after.kind !== 'map')
    fail({ kind: 'patched-resource-not-map', at: after.source ? after : document, resource, after });
  const node = withBookkeepingOf(before, afterJsonRoundTrip(after) as MapNode);
  // This avoids `withNode`: converting to JSON and back makes new nodes, which ends all links.
  return { after: { node, lineage: resource.lineage }, operations: runs };
}
