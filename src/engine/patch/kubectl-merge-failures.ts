import type { Messages } from '../failure.ts';
import { goQuote, goValue } from '../go-format.ts';
import { type GoType, kindOf, structOf, withoutPointer } from '../schema/go-types.ts';
import type { ListNode, MapNode, Node, Path, Scalar, Span } from '../yaml/node.ts';

/** `path` is where the map or list that was being merged is in the resource. */
export type KubectlMergeFailure = { at: Span; path: Path } & (
  | { kind: 'strategic-key-missing'; item: MapNode; mergeKey: string }
  | { kind: 'strategic-directive-unknown'; directive: Node; map: MapNode }
  | { kind: 'strategic-list-directive-merge' }
  | { kind: 'strategic-directive-without-field'; directive: '$setElementOrder' | '$deleteFromPrimitiveList' }
  /** `unlisted` is a key that the patch sets but `$retainKeys` omits. If absent, `$retainKeys` is not a list. */
  | { kind: 'strategic-retain-keys-invalid'; unlisted?: Scalar }
  | { kind: 'strategic-order-mismatch'; patch: ListNode; order: ListNode }
  | { kind: 'strategic-order-item-not-map'; index: number }
  | { kind: 'strategic-order-of-nothing' }
  | { kind: 'strategic-wrong-shape'; expected: 'map' | 'list'; found: Node }
  | { kind: 'strategic-items-differ'; lists: readonly (readonly Node[])[]; first: Node; found: Node }
  | { kind: 'strategic-list-of-lists' }
  | { kind: 'strategic-list-unkeyed'; itemType: GoType }
  /** The resource and the patch both have a map or list at `field`, but the Go type `owner` has no such field. */
  | { kind: 'strategic-field-unknown'; owner: GoType; field: string }
  | { kind: 'strategic-field-not-list'; owner: GoType; field: string }
  | { kind: 'strategic-field-nested-list'; field: string }
  /** kubectl panics. */
  | { kind: 'strategic-crashes'; cause: 'null-first-item' | 'collection-as-key'; found: Node }
);

export const KUBECTL_MERGE_MESSAGES: Messages<KubectlMergeFailure> = {
  'strategic-key-missing': ({ item, mergeKey }) =>
    `map: ${goValue(item)} does not contain declared merge key: ${mergeKey}`,
  'strategic-directive-unknown': ({ directive, map }) =>
    `unknown patch type: ${asGoString(directive)} in map: ${goValue(map)}`,
  'strategic-list-directive-merge': () => 'merging lists cannot yet be specified in the patch',
  'strategic-directive-without-field': ({ directive }) =>
    `invalid patch format of ${directive === '$setElementOrder' ? 'setElementOrder' : 'primitive'} list`,
  'strategic-retain-keys-invalid': () => 'invalid patch format of retainKeys',
  'strategic-order-mismatch': ({ patch, order }) =>
    `The order in patch list:\n${goValue(patch)}\n doesn't match $setElementOrder list:\n${goValue(order)}\n`,
  'strategic-order-item-not-map': ({ index }) => `value for key ${index} is not a map`,
  'strategic-order-of-nothing': () => 'no elements in any of the given slices',
  'strategic-wrong-shape': ({ expected, found }) =>
    `expected a ${GO_TYPES[expected]}, but received a ${dynamicTypeOf(found)}`,
  'strategic-items-differ': ({ lists }) =>
    `list element types are not identical: [${lists.map((items) => `[${items.map(goValue).join(' ')}]`).join(' ')}]`,
  'strategic-list-of-lists': () => 'lists of lists are not supported',
  'strategic-list-unkeyed': ({ itemType }) => `cannot merge lists without merge key for ${kindOf(itemType)}`,
  'strategic-field-unknown': ({ owner, field }) => {
    const struct = structOf(owner);
    return struct
      ? `unable to find api field in struct ${struct.name} for the json field ${goQuote(field)}`
      : `merging an object in json but data type is not struct, instead is: ${kindOf(withoutPointer(owner))}`;
  },
  'strategic-field-not-list': ({ owner }) => `expected slice or array type, but got: ${kindOf(owner)}`,
  'strategic-field-nested-list': () => 'unexpected slice of slice',
  'strategic-crashes': ({ cause, found }) =>
    cause === 'null-first-item'
      ? 'runtime error: invalid memory address or nil pointer dereference'
      : `runtime error: comparing uncomparable type ${dynamicTypeOf(found)}`,
};

const GO_TYPES: Readonly<Record<string, string>> = {
  map: 'map[string]interface {}',
  list: '[]interface {}',
  int: 'int64',
  float: 'float64',
  bool: 'bool',
  null: '%!s(<nil>)',
};

export function dynamicTypeOf(node: Node): string {
  return GO_TYPES[node.kind === 'scalar' ? node.tag : node.kind] ?? 'string';
}

/** Go's `%s` format, which prints a non-string as `%!s(int64=1)`. */
function asGoString(node: Node): string {
  if (node.kind !== 'scalar' || node.tag === 'str') return goValue(node);
  return node.tag === 'null' ? dynamicTypeOf(node) : `%!s(${dynamicTypeOf(node)}=${goValue(node)})`;
}
