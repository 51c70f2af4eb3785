import type { Messages } from '../failure.ts';
import { goJsonType, goQuote } from '../go-format.ts';
import { KUBECTL_MERGE_MESSAGES, type KubectlMergeFailure } from '../patch/kubectl-merge-failures.ts';
import type { Gvk } from '../resource/identity.ts';
import { jsonText } from '../yaml/json-form.ts';
import type { MapNode, Node, Path, Scalar, Span } from '../yaml/node.ts';

export type KubectlFailure =
  | KubectlMergeFailure
  | { kind: 'kubectl-no-resources'; at: Span }
  | { kind: 'kubectl-separator-invalid'; at: Span; rest: string }
  /** The next four are about a resource before or after the patch. An empty `path` means the resource itself. */
  | { kind: 'kubectl-not-object'; at: Span; found: Node; path: Path }
  | { kind: 'kubectl-items-not-list'; at: Span; found: Node }
  | { kind: 'kubectl-kind-missing'; at: Span; object: MapNode; writtenJson?: string }
  | { kind: 'kubectl-number-too-large'; at: Span; number: Scalar }
  | { kind: 'kubectl-metadata-type'; at: Span; found: Node; path: Path; goField: string; goType: string }
  | { kind: 'kubectl-metadata-time'; at: Span; time: Scalar; problem: string }
  | { kind: 'kubectl-list-item-untyped'; at: Span; item: MapNode; missing: 'kind' | 'apiVersion' }
  | { kind: 'kubectl-list-nested'; at: Span }
  /** For a merge or strategic patch. A JSON patch has `json-patch-not-list`. */
  | { kind: 'kubectl-patch-not-map'; at: Span; type: 'merge' | 'strategic'; found: Node }
  | { kind: 'kubectl-strategic-unsupported'; at: Span; gvk: Gvk; object: MapNode };

/** kubectl's message for a merge or strategic patch that it cannot parse, whatever the cause. */
export const UNREADABLE_PATCH = { merge: 'Invalid JSON Patch', strategic: 'invalid JSON document' };

export const KUBECTL_MESSAGES: Messages<KubectlFailure> = {
  ...KUBECTL_MERGE_MESSAGES,
  'kubectl-no-resources': () => 'no objects passed to patch',
  'kubectl-separator-invalid': ({ rest }) => `invalid Yaml document separator: ${rest}`,
  'kubectl-not-object': ({ found, path }) =>
    cannotUnmarshal(found, 'value', path.length > 0 ? 'map[string]interface {}' : 'unstructured.detector'),
  'kubectl-items-not-list': ({ found }) => cannotUnmarshal(found, 'struct field decodeList.items', '[]json.RawMessage'),
  'kubectl-kind-missing': ({ object, writtenJson }) =>
    `Object 'Kind' is missing in '${writtenJson ?? jsonText(object)}'`,
  'kubectl-number-too-large': ({ number }) => cannotUnmarshal(number, 'value', 'float64'),
  'kubectl-metadata-type': ({ found, goField, goType }) => cannotUnmarshal(found, `struct field ${goField}`, goType),
  'kubectl-metadata-time': ({ time, problem }) => `parsing time ${goQuote(time.text)}${problem}`,
  'kubectl-list-item-untyped': ({ missing }) =>
    `unable to get type info from the object "*unstructured.Unstructured": ${
      missing === 'kind'
        ? "Object 'Kind' is missing in 'object has no kind field '"
        : "Object 'apiVersion' is missing in 'object has no apiVersion field'"
    }`,
  'kubectl-list-nested': () => '*unstructured.Unstructured is not a list: no Items field in this object',
  'kubectl-patch-not-map': ({ type }) => UNREADABLE_PATCH[type],
  'kubectl-strategic-unsupported': ({ gvk }) =>
    `strategic merge patch is not supported for ${gvk.group}/${gvk.version}, Kind=${gvk.kind} locally, try --type merge`,
};

function cannotUnmarshal(found: Node, into: string, type: string): string {
  const isBadNumber = found.kind === 'scalar' && goJsonType(found) === 'number' && /^(int|float)64$/.test(type);
  return `json: cannot unmarshal ${goJsonType(found)}${isBadNumber ? ` ${found.text}` : ''} into Go ${into} of type ${type}`;
}
