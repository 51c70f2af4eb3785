// The CustomResourceDefinitions among the resources that a run prints.
import { memoize } from '../memoize.ts';
import type { KindName } from '../schema/schema.ts';
import { get, getIn, itemsOf, type Node, textOf } from '../yaml/node.ts';

export interface Definitions {
  readonly nodes: readonly Node[];
  /** The item of `spec.versions` that describes the kind. */
  versionOf(name: KindName): Node | undefined;
}

export const NO_DEFINITIONS: Definitions = { nodes: [], versionOf: () => undefined };

/** By their first node. A rebuild that leaves the definitions alone gets the same object, and so the same view. */
const latest = new WeakMap<Node, Definitions>();

export const definitionsIn: (output: readonly { node: Node }[]) => Definitions = memoize((output) => {
  const nodes = output.map(({ node }) => node).filter(isDefinition);
  const [first] = nodes;
  if (!first) return NO_DEFINITIONS;
  const known = latest.get(first);
  if (known?.nodes.length === nodes.length && known.nodes.every((node, at) => node === nodes[at])) return known;
  const definitions = indexed(nodes);
  latest.set(first, definitions);
  return definitions;
});

/** A definition of `v1beta1`, or one with `preserveUnknownFields`, lets a resource have fields that it does not list. */
function isDefinition(node: Node): boolean {
  return (
    textOf(get(node, 'kind')) === 'CustomResourceDefinition' &&
    textOf(get(node, 'apiVersion')) === 'apiextensions.k8s.io/v1' &&
    textOf(getIn(node, ['spec', 'preserveUnknownFields'])) !== 'true'
  );
}

function indexed(nodes: readonly Node[]): Definitions {
  const versions = new Map<string, Node>();
  for (const spec of nodes.map((node) => get(node, 'spec'))) {
    const [group, kind] = [textOf(get(spec, 'group')), textOf(getIn(spec, ['names', 'kind']))];
    for (const version of itemsOf(get(spec, 'versions'))) {
      versions.set(`${group}/${textOf(get(version, 'name'))} ${kind}`, version);
    }
  }
  return { nodes, versionOf: ({ apiVersion, kind }) => versions.get(`${apiVersion} ${kind}`) };
}
