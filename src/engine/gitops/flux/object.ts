// The fields of a Flux Kustomization (kustomize-controller: api/v1/kustomization_types.go).
import { decode } from '../../kustomize/decoding/decode.ts';
import {
  anyMap,
  bool,
  type Decoded,
  listOf,
  optional,
  scalarString,
  string,
  stringMap,
  strings,
  struct,
} from '../../kustomize/decoding/shape.ts';
import { memoize } from '../../memoize.ts';
import { get, type MapNode, mapNode } from '../../yaml/node.ts';
import { throughGoType } from '../top.ts';

export const FLUX_GROUP = 'kustomize.toolkit.fluxcd.io';

const SELECTOR = struct('kustomize.Selector', {
  group: string,
  version: string,
  kind: string,
  namespace: string,
  name: string,
  annotationSelector: string,
  labelSelector: string,
});

const SUBSTITUTE_REFERENCE = struct('v1.SubstituteReference', { kind: string, name: scalarString, optional: bool });

export const FLUX_SPEC = struct('v1.KustomizationSpec', {
  sourceRef: struct('v1.CrossNamespaceSourceReference', {
    apiVersion: string,
    kind: string,
    name: string,
    namespace: string,
  }),
  path: scalarString,
  targetNamespace: string,
  namePrefix: string,
  nameSuffix: string,
  patches: listOf(struct('kustomize.Patch', { patch: string, target: optional(SELECTOR) })),
  images: listOf(struct('kustomize.Image', { name: string, newName: string, newTag: string, digest: string })),
  components: strings,
  ignoreMissingComponents: bool,
  commonMetadata: optional(struct('v1.CommonMetadata', { annotations: stringMap, labels: stringMap })),
  postBuild: optional(struct('v1.PostBuild', { substitute: stringMap, substituteFrom: listOf(SUBSTITUTE_REFERENCE) })),
  // The rest do not change what is built.
  decryption: anyMap,
  deletionPolicy: string,
  dependsOn: listOf(anyMap),
  force: bool,
  healthCheckExprs: listOf(anyMap),
  healthChecks: listOf(anyMap),
  interval: string,
  kubeConfig: anyMap,
  prune: bool,
  retryInterval: string,
  serviceAccountName: string,
  suspend: bool,
  timeout: string,
  wait: bool,
});

export type FluxSpec = Decoded<typeof FLUX_SPEC>;
export type SubstituteReference = Decoded<typeof SUBSTITUTE_REFERENCE>;

/** As `flux build` reads it, which is more lenient than a cluster. */
export const specOf = memoize(
  (object: MapNode): FluxSpec =>
    decode(FLUX_SPEC, throughGoType(FLUX_SPEC, get(object, 'spec') ?? mapNode([], [], object)), 'strict'),
);
