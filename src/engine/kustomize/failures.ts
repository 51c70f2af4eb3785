import type { Messages } from '../failure.ts';
import { originalId } from '../resource/bookkeeping.ts';
import { gvkText, idOf, idText } from '../resource/identity.ts';
import type { Resource } from '../resource/resource.ts';
import type { MapNode, Node, Scalar, Span } from '../yaml/node.ts';
import type { DecodeError, Dialect } from './decoding/decode.ts';
import type { Shape } from './decoding/shape.ts';
import { shapeMessage } from './decoding/shape-message.ts';
import { GENERATOR_MESSAGES, type GeneratorFailure } from './generators/failures.ts';

/** The target of a path entry. `path` is relative to the workspace, and `shown` is the path in kustomize's messages. */
export interface Reference {
  at: Scalar;
  path: string;
  shown: string;
}

/** A kustomization's folder. `dir` is relative to the workspace, and `shownDir` is the path in messages. */
export interface Folder {
  dir: string;
  shownDir: string;
}

export type StandInNeed =
  | 'remote-base'
  | 'remote-file'
  | 'remote-component'
  | 'helm-chart'
  | 'external-plugin'
  | 'argocd-helm'
  | 'argocd-jsonnet'
  | 'argocd-plugin'
  | 'helm-release';

export type LayerFailure =
  | GeneratorFailure
  | ({
      kind: 'file-not-found';
      wanted: 'file' | 'folder';
      shownGap: string;
      belowFile: boolean;
      restricted: boolean;
    } & Reference)
  | ({ kind: 'folder-for-file'; restricted: boolean } & Reference)
  | ({ kind: 'file-for-folder' } & Reference)
  | ({ kind: 'load-restriction' } & Reference & Folder)
  | ({ kind: 'directory-cycle' } & Reference & Folder)
  | { kind: 'folder-not-relative'; at: Scalar }
  | ({ kind: 'kustomization-missing'; at: Span } & Folder)
  | ({ kind: 'kustomization-ambiguous'; at: Span; files: readonly string[] } & Folder)
  | { kind: 'kustomization-empty'; at: Span }
  | {
      kind: 'kustomization-wrong-type';
      at: Span;
      shownDir: string;
      givenKind: string;
      badKind: boolean;
      wantedVersion?: string;
    }
  | {
      kind: 'shape-mismatch';
      at: Span;
      errors: readonly DecodeError[];
      dialect: Dialect;
      document: Node;
      shape: Shape<unknown>;
    }
  /** `found` is the kind of the kustomization that the entry lists. */
  | ({ kind: 'component-misplaced'; at: Span; found: 'Component' | 'Kustomization' } & Folder)
  | { kind: 'duplicate-resource-id'; at: Span; resource: Resource; earlier: Resource }
  | { kind: 'openapi-version-and-path' | 'openapi-unknown-version'; at: Span }
  | { kind: 'sort-order-unknown' | 'sort-options-unused'; at: Span }
  | { kind: 'builtin-unknown'; at: Span; config: MapNode; known: readonly string[] }
  | { kind: 'plugin-misplaced'; at: Span; config: MapNode; wanted: 'generator' | 'transformer' }
  | { kind: 'validator-changed-resources'; at: Span; before: Resource | null; after: Resource | null }
  | { kind: 'helm-chart-invalid'; at: Span; problem: keyof typeof CHART_PROBLEMS }
  /**
   * The user must run `command` in the workspace root, and save its output as `file`. `empty` means that the file
   * exists but has no resources.
   */
  | {
      kind: 'needs-stand-in';
      at: Span;
      need: StandInNeed;
      name: string;
      command: string;
      file: string;
      empty: boolean;
    };

const CHART_PROBLEMS = {
  'no-name': 'chart name cannot be empty',
  'values-merge': 'valuesMerge must be one of [merge override replace]',
  'name-is-option': "Patchlab refuses a chart or release name that starts with '-'",
};

export const LAYER_MESSAGES: Messages<LayerFailure> = {
  ...GENERATOR_MESSAGES,
  'file-not-found': ({ shown, shownGap, belowFile, wanted, restricted }) => {
    if (!restricted) return `open ${shown}: ${belowFile ? 'not a directory' : 'no such file or directory'}`;
    const cause = belowFile ? 'not a directory' : `lstat ${shownGap}: no such file or directory`;
    return `${wanted === 'folder' ? 'must build at directory: not a valid directory: ' : ''}evalsymlink failure on '${shown}' : ${cause}`;
  },
  'folder-for-file': ({ shown, restricted }) =>
    restricted ? `'${shown}' must resolve to a file` : `read ${shown}: is a directory`,
  'file-for-folder': ({ shown }) => `must build at directory: '${shown}': file is not directory`,
  'load-restriction': ({ shown, shownDir }) => `security; file '${shown}' is not in or below '${shownDir}'`,
  'directory-cycle': ({ shown, shownDir }) =>
    `cycle detected: candidate root '${shown}' contains visited root '${shownDir}'`,
  'folder-not-relative': ({ at }) =>
    at.text ? `new root '${at.text}' cannot be absolute` : 'new root cannot be empty',
  'kustomization-missing': ({ shownDir }) =>
    `unable to find one of 'kustomization.yaml', 'kustomization.yml' or 'Kustomization' in directory '${shownDir}'`,
  'kustomization-ambiguous': ({ shownDir }) => `Found multiple kustomization files under: ${shownDir}\n`,
  'kustomization-empty': () => 'kustomization.yaml is empty',
  'kustomization-wrong-type': ({ shownDir, givenKind, badKind, wantedVersion }) =>
    [
      `Failed to read kustomization file under ${shownDir}:`,
      ...(badKind ? ['kind should be Kustomization or Component'] : []),
      ...(wantedVersion ? [`apiVersion for ${givenKind} should be ${wantedVersion}`] : []),
    ].join('\n'),
  'shape-mismatch': shapeMessage,
  'component-misplaced': ({ found, shownDir }) =>
    found === 'Component'
      ? `expected kind != 'Component' for path '${shownDir}'`
      : `expected kind 'Component' for path '${shownDir}' but got '${found}'`,
  'duplicate-resource-id': ({ resource }) =>
    `may not add resource with an already registered id: ${idText(idOf(resource.node))}`,
  'openapi-version-and-path': () => 'builtin version and custom schema provided, cannot use both',
  'openapi-unknown-version': () => 'the specified OpenAPI version is not built in',
  'sort-order-unknown': () => "the field 'sortOptions.order' must be one of [fifo, legacy]",
  'sort-options-unused': () =>
    "the field 'sortOptions.legacySortOptions' is set but the selected sort order is 'fifo', not 'legacy'",
  'builtin-unknown': ({ config }) => `unable to load builtin ${gvkText(idOf(config))}`,
  'plugin-misplaced': ({ config, wanted }) => `plugin ${idText(originalId(config))} not a ${wanted}`,
  'validator-changed-resources': ({ before, after }) =>
    `validator shouldn't modify the resource map: ${difference(before, after)}`,
  'helm-chart-invalid': ({ problem }) => CHART_PROBLEMS[problem],
  'needs-stand-in': ({ need, name, file }) => {
    if (need === 'helm-chart') return 'must specify --enable-helm';
    if (need === 'external-plugin') return `external plugins disabled; unable to load external plugin '${name}'`;
    return `Patchlab cannot ${need.startsWith('remote') ? 'fetch' : 'render'} '${name}', and needs '${file}' to stand in for it`;
  },
};

function difference(before: Resource | null, after: Resource | null): string {
  if (!before || !after) return 'lists have different number of entries';
  const id = idText(idOf(before.node));
  return id === idText(idOf(after.node)) ? 'nodes unequal' : `id in self missing from other; id: ${id}`;
}
