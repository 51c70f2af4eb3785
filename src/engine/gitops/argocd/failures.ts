import type { Messages } from '../../failure.ts';
import { goQuote } from '../../go-format.ts';
import { idOf } from '../../resource/identity.ts';
import { capitalised } from '../../words.ts';
import { jsonText } from '../../yaml/json-form.ts';
import type { MapNode, Node, Scalar, Span } from '../../yaml/node.ts';
import type { DeployedSource } from '../deployer.ts';
import type { AppSource, KustomizeOptions } from './application.ts';

export type ArgoFailure =
  | { kind: 'argocd-source-incomplete'; at: Span }
  | { kind: 'argocd-path-invalid'; at: Scalar; problem: keyof typeof PATH_PROBLEMS; source?: DeployedSource }
  | { kind: 'argocd-source-types'; at: Span; source: AppSource; types: readonly SourceType[] }
  | { kind: 'argocd-source-file-empty'; at: Span }
  | { kind: 'argocd-image-invalid'; at: Scalar }
  | { kind: 'argocd-version-unknown'; at: Scalar }
  | { kind: 'argocd-count-invalid'; at: Scalar }
  | { kind: 'argocd-label-options'; at: Span; options: KustomizeOptions }
  /** `own` is the value in the kustomization. */
  | {
      kind: 'argocd-already-set';
      at: Scalar;
      what: 'label' | 'annotation';
      value: Scalar;
      own: Scalar;
      options: KustomizeOptions;
    }
  /** `problem` is Argo CD's own text. */
  | { kind: 'argocd-not-a-manifest'; at: Span; problem: string; isSecond?: boolean }
  | { kind: 'argocd-annotation-not-string'; at: Node; key: string; resource: MapNode }
  | { kind: 'argocd-element-not-string'; at: Span; key: string }
  /** `at` is the string that holds `action`. */
  | { kind: 'argocd-template-invalid'; at: Scalar; action: string; problem: string; parameters?: MapNode }
  /** Patchlab's own. `what` is for a sentence: "the `clusters` generator". */
  | { kind: 'argocd-not-expanded'; at: Span; what: string };

/** In the order in which Argo CD names them. */
export const SOURCE_TYPES = ['kustomize', 'helm', 'directory', 'plugin'] as const;

export type SourceType = (typeof SOURCE_TYPES)[number];

const PATH_PROBLEMS = {
  absolute: 'is absolute',
  outside: 'outside root',
  missing: 'does not exist',
  file: 'is not a directory',
};

const IMAGE_FORMS = `invalid format of image, use one of the following options:
- <image>=<newimage>:<newtag>
- <image>=<newimage>@<digest>
- <image>=<newimage>:<newtag>@<digest>
- <image>=<newimage>
- <image>:<newtag>
- <image>:<newtag>@<digest>
- <image>@<digest>`;

const GO_TYPES: Readonly<Record<string, string>> = {
  int: 'int64',
  float: 'float64',
  bool: 'bool',
  null: '<nil>',
  list: '[]interface {}',
  map: 'map[string]interface {}',
};

export const ARGO_MESSAGES: Messages<ArgoFailure> = {
  'argocd-source-incomplete': () => 'spec.source.repoURL and either spec.source.path or spec.source.chart are required',
  'argocd-path-invalid': ({ at, problem }) => `${at.text}: app path ${PATH_PROBLEMS[problem]}`,
  'argocd-source-types': ({ types }) =>
    `error getting app source type: multiple application sources defined: ${types.map(capitalised).join(',')}`,
  'argocd-source-file-empty': () => 'Invalid JSON Patch',
  'argocd-image-invalid': () => IMAGE_FORMS,
  'argocd-version-unknown': ({ at }) =>
    `error getting kustomize binary path: kustomize version ${at.text} is not registered`,
  'argocd-count-invalid': ({ at }) => `expected integer value for count. Received: ${at.text}`,
  'argocd-label-options': () => '--without-selector flag must be specified for --include-templates to work',
  'argocd-already-set': ({ at, what }) => `${what} ${at.text} already in kustomization file. Use --force to override.`,
  'argocd-not-a-manifest': ({ problem }) => problem,
  'argocd-annotation-not-string'({ at, key, resource }) {
    const { group, version, kind, namespace, name } = idOf(resource);
    const type = GO_TYPES[at.kind === 'scalar' ? at.tag : at.kind];
    return `failed to set app instance tracking info on manifest: failed to get annotations for ${group}/${version}, Kind=${kind} ${namespace}/${name}: .metadata.annotations accessor error: contains non-string value in the map under key ${goQuote(key)}: ${type === '<nil>' ? type : jsonText(at)} is of the type ${type}, expected string`;
  },
  'argocd-element-not-string': () => 'error parsing value as string %!w(<nil>)',
  'argocd-template-invalid': ({ problem }) => problem,
  'argocd-not-expanded': ({ what }) => `Patchlab cannot expand ${what}`,
};
