// The hash suffix that makes a generated resource's name change with its content (kustomize: api/hasher/hasher.go).
import { digestOf } from '../../digest.ts';
import { memoize } from '../../memoize.ts';
import { hasFlag, rememberId } from '../../resource/bookkeeping.ts';
import { idOf, textUnlessNull } from '../../resource/identity.ts';
import { withName } from '../../resource/metadata.ts';
import { withNode } from '../../resource/resource.ts';
import type { Schema } from '../../schema/schema.ts';
import { jsonString, jsonText, toJsonForm } from '../../yaml/json-form.ts';
import { numberNode } from '../../yaml/json-scalar.ts';
import { get, getIn, type MapNode, mapNode, NOWHERE, type Node, stringNode } from '../../yaml/node.ts';
import { rewriter, withChildren } from '../../yaml/rewrite.ts';
import { type Struct, struct } from '../decoding/shape.ts';
import type { Builtin } from '../plugin.ts';
import type { ResourceSet } from '../resource-set/resource-set.ts';

export const HASH: Builtin<Struct> = {
  kind: 'HashTransformer',
  shape: struct('builtins.HashTransformerPlugin', {}),
  configure: ({ node }, context) => [
    { action: 'hash', title: 'hash suffixes', at: node, apply: (resources) => hashNames(resources, context.schema) },
  ],
};

export function hashNames(resources: ResourceSet, schema: Schema): void {
  for (const resource of resources.all()) {
    const { node } = resource;
    if (!hasFlag(node, 'needsHash')) continue;
    resources.revise(resource, HASH, () => {
      const name = `${idOf(node).name}-${nameHashOf(node)}`;
      const at = getIn(node, ['metadata', 'name']) ?? node;
      return { after: withNode(resource, withName(rememberId(node, schema), name, at)) };
    });
  }
}

/** kustomize replaces these hex digits, so that a hash cannot spell a word. */
const SUBSTITUTES: Readonly<Record<string, string>> = { 0: 'g', 1: 'h', 3: 'k', a: 'm', e: 't' };

/** The last hash, keyed by the `data` node, which stays the same when the resource is renamed or labelled. */
const lastHashes = new WeakMap<Node, { text: string; hash: string }>();

export function nameHashOf(resource: MapNode): string {
  const text = hashedText(resource);
  const data = get(resource, 'data') ?? resource;
  const last = lastHashes.get(data);
  if (last?.text === text) return last.hash;
  const hash = Array.from(digestOf(text).slice(0, 10), (digit) => SUBSTITUTES[digit] ?? digit).join('');
  lastHashes.set(data, { text, hash });
  return hash;
}

/** The JSON that is hashed. Its `name` is always empty: kustomize looks up `metadata/name` as one key. */
function hashedText(resource: MapNode): string {
  const field = (name: string): string => `"${name}":${jsonOf(get(resource, name) ?? EMPTY)}`;
  const ifFilled = (name: string): string[] => ((get(resource, name) ?? EMPTY).kind === 'scalar' ? [] : [field(name)]);
  const { kind } = idOf(resource);
  if (kind === 'ConfigMap')
    return `{${[...ifFilled('binaryData'), field('data'), '"kind":"ConfigMap","name":""'].join()}}`;
  if (kind === 'Secret')
    return `{${[field('data'), '"kind":"Secret","name":""', ...ifFilled('stringData'), field('type')].join()}}`;
  // For other kinds, kustomize hashes its raw YAML nodes, with their comments and columns. We cannot match that hash.
  return jsonText(toJsonForm(resource));
}

const EMPTY: Node = stringNode('', NOWHERE);

const jsonOf = memoize((node: Node): string => {
  if (node.kind === 'list') return 'null';
  if (node.kind === 'scalar') return jsonString(textUnlessNull(node));
  // For hashing, Go decodes `data` into a map with string keys, so a key such as `9000` is accepted here.
  const keys = node.keys.map((key) => stringNode(key.text, key));
  return jsonText(throughFloat64(toJsonForm(mapNode(keys, node.values, node))));
});

const throughFloat64: (node: Node) => Node = rewriter(
  (node) => (node.tag === 'int' ? numberNode(Number(node.text), node) : node),
  (node) => withChildren(node, throughFloat64),
);
