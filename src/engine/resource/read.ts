import { fail } from '../failure.ts';
import { memoize } from '../memoize.ts';
import { toJsonForm } from '../yaml/json-form.ts';
import {
  get,
  isNull,
  itemsOf,
  listNode,
  type MapNode,
  mapNode,
  type Node,
  type Scalar,
  type Source,
  scalar,
} from '../yaml/node.ts';
import { readDocuments } from '../yaml/read.ts';
import { idOf, textUnlessNull } from './identity.ts';

const SEPARATOR = /\n---[^\n]*\n/;

/**
 * Reads the resources or patches in a text. Each must have a kind and a name, and a List is replaced by its items
 * (kustomize: api/resource/factory.go).
 */
export const readResources: (source: Source) => readonly MapNode[] = memoize((source: Source): readonly MapNode[] => {
  const documents = readDocuments(source);
  const [first] = documents;
  // A List that is the only document in its file is unwrapped directly (kustomize: kyaml/kio/byteio_reader.go). Any
  // other List is converted through JSON, and its items go after the other documents.
  const queue = validated(first && isWrapper(first) && !SEPARATOR.test(source.text) ? contentOf(first) : documents);
  const resources: MapNode[] = [];
  for (const node of queue) {
    if (!idOf(node).kind.endsWith('List') || !get(node, 'items')) resources.push(node);
    else for (const item of expand(node)) queue.push(item);
  }
  return resources;
});

/** kyaml's test for a value that counts as absent. */
export function isEmpty(node: Node | undefined): boolean {
  if (node?.kind === 'map') return node.keys.length === 0;
  return node?.kind === 'list' ? node.items.length === 0 : !node || isNull(node);
}

function isWrapper(node: Node): boolean {
  const { kind } = idOf(node);
  return (kind === 'List' || kind === 'ResourceList') && Boolean(get(node, 'items') ?? get(node, 'functionConfig'));
}

function contentOf(wrapper: Node): readonly Node[] {
  const items = get(wrapper, 'items');
  return items?.kind === 'map' ? items.keys : itemsOf(items);
}

function expand(list: MapNode): MapNode[] {
  const items = get(toJsonForm(list), 'items') as Node;
  if (items.kind !== 'list' && !isNull(items)) fail({ kind: 'list-items-not-a-list', at: items, list, items });
  return validated(
    itemsOf(items)
      .map(inJsonStyle)
      .flatMap((item) => (isWrapper(item) ? contentOf(item) : [item])),
  );
}

/** Quotes every string, as reading JSON does. A number that is later patched over such a string becomes a string. */
function inJsonStyle(node: Node): Node {
  if (node.kind === 'scalar') return node.tag === 'str' ? scalar(node.text, 'str', 'double', node) : node;
  if (node.kind === 'list') return listNode(node.items.map(inJsonStyle), node, true);
  return mapNode(node.keys.map(inJsonStyle) as Scalar[], node.values.map(inJsonStyle), node, true);
}

function validated(documents: readonly Node[]): MapNode[] {
  return documents.filter((node) => !isEmpty(node)).map(requireIdentity);
}

/** Fails unless the node has a kind and a name. A List needs no name. */
export function requireIdentity(node: Node): MapNode {
  const kind = textUnlessNull(get(node, 'kind'));
  if (kind && (idOf(node).name || kind.endsWith('List'))) return node as MapNode;
  const metadata = get(node, 'metadata');
  const parts = [
    get(node, 'apiVersion'),
    get(node, 'kind'),
    ...['name', 'namespace', 'labels', 'annotations'].map((key) => get(metadata, key)),
  ];
  const missing = parts.every(isEmpty) ? 'everything' : kind ? 'name' : 'kind';
  return fail({ kind: 'missing-identity', at: node, document: node, missing });
}
