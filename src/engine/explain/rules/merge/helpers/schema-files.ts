// The schemas that a build has, whether kustomize goes by them or not.

import { memoize } from '../../../../memoize.ts';
import { type Gvk, idOf, type ResourceId } from '../../../../resource/identity.ts';
import { GVK } from '../../../../schema/validate.ts';
import {
  entriesOf,
  get,
  getIn,
  getKey,
  itemsOf,
  type Node,
  type Path,
  type Scalar,
  type Source,
  textOf,
} from '../../../../yaml/node.ts';
import { readJson, readYamlAsJson } from '../../../../yaml/read-json.ts';
import { sourceOf } from '../../../../yaml/source.ts';
import { unlessStopped } from '../../../finding.ts';
import { joinPath } from '../../../shared/files.ts';
import { baseResources, layersOf, type Trace } from '../../../shared/steps.ts';

export const STRATEGY = 'x-kubernetes-patch-strategy';
export const MERGE_KEY = 'x-kubernetes-patch-merge-key';
export const LIST_MAP_KEYS = 'x-kubernetes-list-map-keys';

export interface SchemaFile {
  /** The kustomization's `openapi` key. */
  readonly key: Scalar;
  readonly source: Source;
  readonly root: Node;
}

/** A schema fetched from a cluster runs to megabytes, so it is read once for as long as its kustomization stands. */
const lastRead = memoize((_: Scalar): { content?: unknown; source?: Source } => ({}));

/** In the order in which kustomize meets them. It goes by the first. */
export const schemaFilesOf = memoize((trace: Trace): readonly SchemaFile[] =>
  layersOf(trace.root).flatMap((layer) => {
    const key = getKey(layer.kustomization?.node, 'openapi');
    const file = joinPath(layer.dir, textOf(getIn(layer.kustomization?.node, ['openapi', 'path'])));
    const content = key && trace.filesRead.has(file) ? trace.input.files[file] : undefined;
    if (!key || content === undefined) return [];
    const read = lastRead(key);
    if (read.content !== content) Object.assign(read, { content, source: sourceOf(file, content) });
    const source = read.source as Source;
    const root = unlessStopped(() => (source.text.startsWith('{') ? readJson(source) : readYamlAsJson(source)));
    return root ? { key, source, root } : [];
  }),
);

interface KindDefinition {
  readonly name: Scalar;
  readonly node: Node;
  /** Whether `x-kubernetes-group-version-kind` ties it to the resource. Otherwise it only looks meant for it. */
  readonly isTied: boolean;
}

export function definitionFor({ root }: SchemaFile, id: Gvk): KindDefinition | undefined {
  const all = entriesOf(get(root, 'definitions'));
  const says = (node: Node, ...fields: ('group' | 'version' | 'kind')[]): boolean =>
    itemsOf(get(node, GVK)).some((gvk) => fields.every((field) => textOf(get(gvk, field)) === id[field]));
  const tied = all.findLast(([, node]) => says(node, 'group', 'version', 'kind'));
  const isNamesake = ([name, node]: [Scalar, Node]): boolean =>
    get(node, GVK) ? says(node, 'kind') : name.text.split('.').at(-1)?.toLowerCase() === id.kind.toLowerCase();
  const found = tied ?? all.find(isNamesake);
  return found && { name: found[0], node: found[1], isTied: found === tied };
}

export function referenceIn(node: Node | undefined): string {
  return textOf(get(node, '$ref')).replace(/^.*#\/definitions\//, '');
}

/** What a `$ref` leads to, or the node itself where it has none or that leads nowhere. */
export function resolved(root: Node | undefined, node: Node): Node {
  return getIn(root, ['definitions', referenceIn(node)]) ?? node;
}

/** The description of the place at `path`, or the last one on the way where there is none. */
export function describedAt(root: Node | undefined, start: Node, path: Path): { node: Node; isReached: boolean } {
  let node = resolved(root, start);
  for (const step of path) {
    const next = typeof step === 'number' ? get(node, 'items') : getIn(node, ['properties', step]);
    if (!next) return { node, isReached: false };
    node = resolved(root, next);
  }
  return { node, isReached: true };
}

export function declaredKeys(list: Node | undefined): string[] | undefined {
  const keys = new Set([get(list, MERGE_KEY), ...itemsOf(get(list, LIST_MAP_KEYS))].map(textOf).filter(Boolean));
  return keys.size > 0 ? [...keys] : undefined;
}

const crdsOf = memoize((trace: Trace) =>
  baseResources(trace).flatMap(({ node }) => (idOf(node).kind === 'CustomResourceDefinition' ? node : [])),
);

/** The CustomResourceDefinition of a kind, where the build has it, and the schema in it. */
export function crdFor(trace: Trace, { group, version, kind }: ResourceId): { crd: Node; schema?: Node } | undefined {
  const crd = crdsOf(trace).find(
    (node) =>
      textOf(getIn(node, ['spec', 'group'])) === group && textOf(getIn(node, ['spec', 'names', 'kind'])) === kind,
  );
  const served = itemsOf(getIn(crd, ['spec', 'versions'])).find((item) => textOf(get(item, 'name')) === version);
  const holder = get(served, 'schema') ?? getIn(crd, ['spec', 'validation']);
  return crd && { crd, schema: get(holder, 'openAPIV3Schema') };
}
