import type { Messages } from '../failure.ts';
import { entriesOf, get, type MapNode, type Node, type Span } from '../yaml/node.ts';
import { idOf, textUnlessNull } from './identity.ts';

export type ResourceFailure =
  | { kind: 'missing-identity'; at: Span; document: Node; missing: 'everything' | 'kind' | 'name' }
  | { kind: 'list-items-not-a-list'; at: Span; list: MapNode; items: Node }
  | { kind: 'metadata-is-list'; at: Span; field: 'labels' | 'annotations'; resource: Node }
  /** kustomize stores previous names separated by commas, so a name cannot contain one. */
  | { kind: 'comma-in-name'; at: Span; resource: Node }
  /** `problem` is Go's error text, such as `missing closing )`. `part` is the piece of the pattern that Go quotes. */
  | { kind: 'bad-regex'; at: Span; pattern: string; problem: string; part: string }
  /** `token` is the word or symbol of the selector that was refused. */
  | { kind: 'bad-label-selector'; at: Span; selector: string; token: string; problem: string };

export const RESOURCE_MESSAGES: Messages<ResourceFailure> = {
  'missing-identity': ({ document, missing }) =>
    missing === 'everything'
      ? 'missing Resource metadata'
      : `missing ${missing === 'kind' ? 'kind' : 'metadata.name'} in object ${metadataText(document)}`,
  'list-items-not-a-list': ({ list, items }) =>
    `expected array in ${idOf(list).kind}/items, but found ${goType(items)}`,
  // The real tool panics on the next two failures.
  'metadata-is-list': ({ field }) => `metadata.${field} is a list, and must be a map`,
  'comma-in-name': () => 'number of previous names, number of previous namespaces, number of previous kinds not equal',
  'bad-regex': ({ problem, part }) => `error parsing regexp: ${problem}: \`${part}\``,
  'bad-label-selector': ({ problem }) => problem,
};

function metadataText(document: Node): string {
  const { name, namespace } = idOf(document);
  const [apiVersion, kind] = ['apiVersion', 'kind'].map((key) => textUnlessNull(get(document, key)));
  const [labels, annotations] = ['labels', 'annotations'].map((key) =>
    entriesOf(get(get(document, 'metadata'), key))
      .sort(([a], [b]) => (a.text < b.text ? -1 : 1))
      .map(([label, value]) => `${label.text}:${textUnlessNull(value)}`)
      .join(' '),
  );
  return `{{${apiVersion} ${kind}} {{${name} ${namespace}} map[${labels}] map[${annotations}]}}`;
}

function goType(node: Node): string {
  if (node.kind !== 'scalar') return 'map[string]interface {}';
  return node.tag === 'float' ? 'float64' : node.tag === 'str' ? 'string' : node.tag;
}
