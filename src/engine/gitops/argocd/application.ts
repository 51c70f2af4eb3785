// The fields of an Application that decide what it renders (argo-cd: pkg/apis/application/v1alpha1/types.go).
import { decode } from '../../kustomize/decoding/decode.ts';
import {
  anyMap,
  bool,
  type Decoded,
  filePath,
  listOf,
  optional,
  pathsTo,
  scalarString,
  string,
  stringMap,
  strings,
  struct,
} from '../../kustomize/decoding/shape.ts';
import { PATCH_OPTIONS } from '../../kustomize/kustomization/fields.ts';
import { SELECTOR } from '../../kustomize/kustomization/selector.ts';
import { memoize } from '../../memoize.ts';
import { get, itemsOf, type Node, textOf } from '../../yaml/node.ts';
import type { DeployedSource } from '../deployer.ts';

export const PATCH = struct('v1alpha1.KustomizePatch', {
  path: filePath,
  patch: string,
  target: optional(SELECTOR),
  options: optional(PATCH_OPTIONS),
});

const OPTIONS = struct('v1alpha1.ApplicationSourceKustomize', {
  namePrefix: string,
  nameSuffix: string,
  images: strings,
  replicas: listOf(struct('v1alpha1.KustomizeReplica', { name: scalarString, count: scalarString })),
  commonLabels: stringMap,
  forceCommonLabels: bool,
  labelWithoutSelector: bool,
  labelIncludeTemplates: bool,
  commonAnnotations: stringMap,
  forceCommonAnnotations: bool,
  commonAnnotationsEnvsubst: bool,
  namespace: string,
  patches: listOf(PATCH),
  components: pathsTo('component'),
  ignoreMissingComponents: bool,
  version: string,
  kubeVersion: string,
  apiVersions: strings,
});

export const SOURCE = struct('v1alpha1.ApplicationSource', {
  repoURL: string,
  path: string,
  targetRevision: string,
  chart: string,
  ref: string,
  name: string,
  kustomize: optional(OPTIONS),
  directory: optional(
    struct('v1alpha1.ApplicationSourceDirectory', { recurse: bool, include: string, exclude: string, jsonnet: anyMap }),
  ),
  helm: anyMap,
  plugin: anyMap,
});

export const APPLICATION_SPEC = struct('v1alpha1.ApplicationSpec', {
  project: string,
  source: optional(SOURCE),
  sources: listOf(SOURCE),
  destination: struct('v1alpha1.ApplicationDestination', { server: string, name: string, namespace: string }),
  sourceHydrator: anyMap,
  syncPolicy: anyMap,
  ignoreDifferences: listOf(anyMap),
  info: listOf(anyMap),
  revisionHistoryLimit: scalarString,
});

export const APPLICATION = struct('v1alpha1.Application', {
  apiVersion: string,
  kind: string,
  metadata: anyMap,
  spec: APPLICATION_SPEC,
  operation: anyMap,
  status: anyMap,
});

export type Application = Decoded<typeof APPLICATION>;
export type AppSource = Decoded<typeof SOURCE>;
export type KustomizeOptions = Decoded<typeof OPTIONS>;

/** The API server drops the fields that the CRD lacks, and a key's case counts. */
export const readApplication = memoize((node: Node): Application => decode(APPLICATION, node, 'yaml'));

/** `sources` wins over `source`. */
export function sourceNodesOf(spec: Node | undefined): readonly Node[] {
  const [several, one] = [itemsOf(get(spec, 'sources')), get(spec, 'source')];
  return several.length > 0 || one?.kind !== 'map' ? several : [one];
}

/** For an Application's source, or a git generator. */
export function deployedSource(source: Node): DeployedSource {
  const [url, path] = [get(source, 'repoURL'), get(source, 'path')];
  const isArtifact = textOf(get(source, 'chart')) !== '' || textOf(url).startsWith('oci://');
  return {
    id: repositoryId(textOf(url)),
    at: url ?? source,
    path: path?.kind === 'scalar' ? path : undefined,
    components: itemsOf(get(get(source, 'kustomize'), 'components')).filter((item) => item.kind === 'scalar'),
    ...(isArtifact && { isHome: false }),
  };
}

/** `host/owner/name`, whether the URL is for HTTPS or SSH. */
function repositoryId(url: string): string {
  return url
    .toLowerCase()
    .replace(/^(?:[a-z+]+:\/\/)?(?:[^@/]*@)?([^:/]*)(?::\d+\/|[:/])/, '$1/')
    .replace(/(?:\.git)?\/?$/, '');
}
