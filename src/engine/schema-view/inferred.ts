// Infers a schema for an unknown kind from the fields that a resource has.
import type { FieldSchema, FieldType } from '../schema/schema.ts';
import { entriesOf, get, isNull, itemsOf, type Node, type Tag } from '../yaml/node.ts';

const SCALAR_TYPES: Partial<Record<Tag, FieldType>> = {
  str: 'string',
  int: 'integer',
  float: 'number',
  bool: 'boolean',
};

/** At most this many items of a list are examined to learn its fields. */
const MOST_SAMPLES = 50;

export function inferredSchema(resource: Node, metadata: FieldSchema): FieldSchema {
  const own = fromSamples([resource]);
  const header = (name: string): FieldSchema | undefined =>
    name === 'apiVersion' || name === 'kind' ? metadata.field('name') : undefined;
  return {
    ...own,
    type: 'object',
    fieldNames: [...new Set(['apiVersion', 'kind', 'metadata', ...own.fieldNames])],
    field: (name) => (name === 'metadata' ? metadata : (own.field(name) ?? header(name))),
  };
}

/** `samples` are the values found at one path. There are several if the path goes through a list. */
function fromSamples(samples: readonly Node[]): FieldSchema {
  const types = new Set(samples.filter((node) => !isNull(node)).map(typeOf));
  const inner = (nodes: readonly Node[]): FieldSchema | undefined =>
    nodes.length > 0 ? fromSamples(nodes.slice(0, MOST_SAMPLES)) : undefined;
  return {
    type: types.size === 1 ? ([...types][0] as FieldType) : 'any',
    isOpen: true,
    fieldNames: [...new Set(samples.flatMap((node) => entriesOf(node).map(([key]) => key.text)))],
    choices: [],
    strategies: [],
    mergeKeys: [],
    field: (name) => inner(samples.flatMap((node) => get(node, name) ?? [])),
    items: () => inner(samples.flatMap(itemsOf)),
  };
}

function typeOf(node: Node): FieldType {
  return node.kind === 'map' ? 'object' : node.kind === 'list' ? 'list' : (SCALAR_TYPES[node.tag] ?? 'any');
}
