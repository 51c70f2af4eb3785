// kubectl holds a resource as an Unstructured object: any map that has a kind
// (apimachinery: pkg/apis/meta/v1/unstructured/helpers.go).
import { fail } from '../failure.ts';
import { type Gvk, splitApiVersion } from '../resource/identity.ts';
import { numberNode, retyped } from '../yaml/json-scalar.ts';
import {
  get,
  isNull,
  itemsOf,
  listNode,
  type MapNode,
  mapNode,
  type Node,
  type Scalar,
  stringNode,
  withField,
  withoutField,
} from '../yaml/node.ts';
import { rewriter, withChildren } from '../yaml/rewrite.ts';

/**
 * Decodes a document in JSON form. Any object with `items` is a list. An item with no `kind` and no `apiVersion`
 * inherits them from the list, so `PodList` gives `Pod`.
 */
export function decodeObject(document: Node, writtenJson?: string): MapNode {
  if (document.kind !== 'map') fail({ kind: 'kubectl-not-object', at: document, found: document, path: [] });
  let object = withSettledNumbers(document) as MapNode;
  const items = get(object, 'items');
  if (items) {
    if (items.kind !== 'list' && !isNull(items)) fail({ kind: 'kubectl-items-not-list', at: items, found: items });
    object = withField(
      object,
      'items',
      listNode(
        itemsOf(items).map((item, index) => decodeItem(item, index, object)),
        items,
      ),
    );
  }
  if (!gvkOf(object).kind) fail({ kind: 'kubectl-kind-missing', at: document, object: document, writtenJson });
  return object;
}

function decodeItem(node: Node, index: number, list: MapNode): MapNode {
  const item = isNull(node) ? mapNode([], [], node) : node;
  if (item.kind !== 'map') fail({ kind: 'kubectl-not-object', at: item, found: item, path: ['items', index] });
  if (stringAt(item, 'kind') || stringAt(item, 'apiVersion')) return item;
  const inherited = (field: string, text: string): Scalar => stringNode(text, get(list, field) ?? list);
  const withKind = withField(item, 'kind', inherited('kind', stringAt(list, 'kind').replace(/List$/, '')));
  return withField(withKind, 'apiVersion', inherited('apiVersion', stringAt(list, 'apiVersion')));
}

/**
 * Decodes a number as int64 if it is written as an integer, and otherwise as float64. So as a merge key, `80.0` does
 * not match `80` (apimachinery: pkg/util/json/json.go).
 */
export const withGoNumbers: (node: Node) => Node = rewriter(goNumber, (node) => withChildren(node, withGoNumbers));

/** kubectl encodes an object as JSON again before it patches or prints it, which turns `80.0` into `80`. */
const withSettledNumbers: (node: Node) => Node = rewriter(
  (node) => {
    const number = goNumber(node);
    return number.tag === 'float' && isInt64(number.text) ? retyped(node, String(BigInt(number.text)), 'int') : number;
  },
  (node) => withChildren(node, withSettledNumbers),
);

function goNumber(node: Scalar): Scalar {
  if (node.tag !== 'int' && node.tag !== 'float') return node;
  if (isInt64(node.text)) return retyped(node, String(BigInt(node.text)), 'int');
  if (!Number.isFinite(Number(node.text))) fail({ kind: 'kubectl-number-too-large', at: node, number: node });
  return retyped(node, numberNode(Number(node.text), node).text, 'float');
}

export function isInt64(text: string): boolean {
  return /^-?\d{1,19}$/.test(text) && BigInt.asIntN(64, BigInt(text)) === BigInt(text);
}

/** If `apiVersion` has more than one slash, kubectl treats the kind as empty too. */
export function gvkOf(object: MapNode): Gvk {
  const apiVersion = stringAt(object, 'apiVersion');
  if (apiVersion.split('/').length > 2) return { group: '', version: '', kind: '' };
  return { ...splitApiVersion(apiVersion), kind: stringAt(object, 'kind') };
}

export function withoutEmptyNamespace(object: MapNode): MapNode {
  return stringAt(get(object, 'metadata'), 'namespace') ? object : withoutMetadata(object, 'namespace');
}

/** `-o yaml` hides `metadata.managedFields`. For a List, it hides them only in the items. */
export function withoutManagedFields(object: MapNode): MapNode {
  const hide = (item: Node): MapNode => withoutMetadata(item as MapNode, 'managedFields');
  const items = get(object, 'items');
  return items?.kind === 'list' ? withField(object, 'items', withChildren(items, hide)) : hide(object);
}

function withoutMetadata(object: MapNode, field: string): MapNode {
  const metadata = get(object, 'metadata');
  return metadata?.kind === 'map' ? withField(object, 'metadata', withoutField(metadata, field)) : object;
}

function stringAt(map: Node | undefined, key: string): string {
  const value = get(map, key);
  return value?.kind === 'scalar' && value.tag === 'str' ? value.text : '';
}
