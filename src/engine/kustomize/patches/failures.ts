import type { Messages, Stop } from '../../failure.ts';
import { goJsonType } from '../../go-format.ts';
import { idText, type ResourceId } from '../../resource/identity.ts';
import type { Resource } from '../../resource/resource.ts';
import type { MapNode, Node, Scalar, Source, Span } from '../../yaml/node.ts';

/** `label` is how kustomize's messages name the entry: `[path: "env.yaml"]`, or `[patch: "…"]` with the whole text. */
export interface Labelled {
  at: Span;
  entry: MapNode;
  label: string;
}

export type PatchEntryFailure =
  /** `config` is the entry as kustomize prints it. */
  | { kind: 'patch-has-no-text' | 'patch-has-two-texts'; at: Span; entry: MapNode; config: string }
  /** The text is neither a strategic merge nor a JSON patch. `at` is the error for the type that it resembles. */
  | ({ kind: 'patch-unreadable'; source: Source; asMerge: Stop; asJson: Stop; looksLike: 'merge' | 'json' } & Labelled)
  | ({ kind: 'json-patch-no-target' } & Labelled)
  | ({ kind: 'multi-doc-patch-with-target'; documents: readonly MapNode[] } & Labelled)
  /** `candidates` are all the resources at that step. */
  | { kind: 'smp-no-match'; at: Span; document: MapNode; id: ResourceId; candidates: readonly Resource[] }
  | { kind: 'smp-several-matches'; at: Span; document: MapNode; id: ResourceId; matches: readonly Resource[] }
  | { kind: 'smp-config-empty'; at: Span }
  | { kind: 'smp-files-empty'; at: Span; paths: readonly Scalar[]; inline: string }
  | { kind: 'json6902-no-target' | 'json6902-no-name'; at: Span; entry: MapNode }
  | { kind: 'json6902-no-text' | 'json6902-two-texts'; at: Span; entry: MapNode }
  | { kind: 'json6902-file-empty'; at: Span; path: string }
  | { kind: 'json6902-no-operations'; at: Span; path: string; text: string }
  | { kind: 'patched-resource-not-map'; at: Span; resource: Resource; after: Node };

export const PATCH_ENTRY_MESSAGES: Messages<PatchEntryFailure> = {
  'patch-has-no-text': ({ config }) => `must specify one of patch and path in\n${config}`,
  'patch-has-two-texts': ({ config }) => `patch and path can't be set at the same time\n${config}`,
  'patch-unreadable': ({ label }) => `unable to parse SM or JSON patch from ${label}`,
  'json-patch-no-target': ({ label }) => `must specify a target for JSON patch ${label}`,
  'multi-doc-patch-with-target': ({ label }) =>
    `Multiple Strategic-Merge Patches in one \`patches\` entry is not allowed to set \`patches.target\` field: ${label}`,
  'smp-no-match': ({ id }) => notUnique('no', id),
  'smp-several-matches': ({ id }) => notUnique('multiple', id),
  'smp-config-empty': () => 'empty file path and empty patch content',
  'smp-files-empty': ({ paths, inline }) =>
    `patch appears to be empty; files=[${paths.map(({ text }) => text).join(' ')}], Patch=${inline}`,
  // The real tool crashes here.
  'json6902-no-target': () => 'must specify a target for patch',
  'json6902-no-name': () => 'must specify the target name',
  'json6902-no-text': () => 'empty file path and empty jsonOp',
  'json6902-two-texts': () => 'must specify a file path or jsonOp, not both',
  'json6902-file-empty': ({ path }) => `patch file '${path}' empty seems to be empty`,
  'json6902-no-operations': ({ path, text }) => `patch appears to be empty; file=${path}, JsonOp=${text}`,
  'patched-resource-not-map': ({ after }) =>
    `json: cannot unmarshal ${goJsonType(after)} into Go value of type map[string]interface {}`,
};

function notUnique(count: string, id: ResourceId): string {
  return `${count} matches for Id ${idText(id)}; failed to find unique target for patch ${idText(id)}`;
}
