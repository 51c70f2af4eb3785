// The fields of a kustomization (kustomize: api/types/kustomization.go). Deprecated fields are kept as written, and not
// moved into the fields that replace them.

import {
  anyMap,
  bool,
  type Decoded,
  embedded,
  filePath,
  folderPath,
  int,
  listOf,
  named,
  optional,
  pathsTo,
  scalarString,
  string,
  stringMap,
  strings,
  struct,
} from '../decoding/shape.ts';
import { GVK_FIELDS, ID_FIELDS, SELECTOR } from './selector.ts';

export const OBJECT_META = struct('types.ObjectMeta', {
  name: string,
  namespace: string,
  labels: stringMap,
  annotations: stringMap,
});

export const FIELD_SPEC = struct('types.FieldSpec', { ...GVK_FIELDS, path: string, create: bool });

export const PATCH_OPTIONS = struct('types.PatchArgs', { allowNameChange: bool, allowKindChange: bool });

const PATCH = struct('types.Patch', {
  path: filePath,
  patch: string,
  target: optional(SELECTOR),
  options: optional(PATCH_OPTIONS),
});

export const STRATEGIC_MERGE_PATCHES = listOf(named('types.PatchStrategicMerge', { ...scalarString, names: 'patch' }));

const LABEL = struct('types.Label', {
  pairs: stringMap,
  includeSelectors: bool,
  includeTemplates: bool,
  fields: listOf(FIELD_SPEC),
});

export const IMAGE = struct('types.Image', {
  name: string,
  newName: string,
  tagSuffix: string,
  newTag: string,
  digest: string,
});

export const REPLICA = struct('types.Replica', { name: string, count: named('int64', int) });

const FIELD_OPTIONS = struct('types.FieldOptions', { delimiter: string, index: int, encoding: string, create: bool });

const SOURCE_SELECTOR = struct('types.SourceSelector', {
  ...ID_FIELDS,
  fieldPath: string,
  options: optional(FIELD_OPTIONS),
});

const TARGET_SELECTOR = struct('types.TargetSelector', {
  select: { ...optional(SELECTOR), alwaysWritten: true },
  reject: listOf(optional(SELECTOR)),
  fieldPaths: strings,
  options: optional(FIELD_OPTIONS),
});

const REPLACEMENT_FIELDS = {
  source: optional(SOURCE_SELECTOR),
  targets: listOf(optional(TARGET_SELECTOR)),
  sourceValue: optional(string),
};

/** What a replacements file holds. */
export const REPLACEMENT = struct('types.Replacement', REPLACEMENT_FIELDS);

export const REPLACEMENT_ENTRY = struct('types.ReplacementField', {
  ...embedded('Replacement', REPLACEMENT_FIELDS),
  path: filePath,
});

const VAR = struct('types.Var', {
  name: string,
  objref: struct('types.Target', { apiVersion: string, ...GVK_FIELDS, name: string, namespace: string }),
  fieldref: struct('types.FieldSelector', { fieldPath: string }),
});

const SORT_OPTIONS = struct('types.SortOptions', {
  order: named('types.SortOrder', string),
  legacySortOptions: optional(struct('types.LegacySortOptions', { orderFirst: strings, orderLast: strings })),
});

const GENERATOR_OPTIONS = struct('types.GeneratorOptions', {
  labels: stringMap,
  annotations: stringMap,
  disableNameSuffixHash: bool,
  immutable: bool,
});

export const GENERATOR_FIELDS = embedded('GeneratorArgs', {
  namespace: string,
  name: string,
  behavior: string,
  ...embedded('KvPairSources', {
    literals: strings,
    files: pathsTo('keyed-file'),
    envs: pathsTo('file'),
    env: filePath,
  }),
  options: optional(GENERATOR_OPTIONS),
});

const CONFIG_MAP_ARGS = struct('types.ConfigMapArgs', GENERATOR_FIELDS);

export const HELM_GLOBALS_FIELDS = { chartHome: folderPath, configHome: string };

export const HELM_CHART_FIELDS = {
  name: string,
  version: string,
  repo: string,
  releaseName: string,
  namespace: string,
  additionalValuesFiles: pathsTo('file'),
  valuesFile: filePath,
  valuesInline: anyMap,
  valuesMerge: string,
  includeCRDs: bool,
  skipHooks: bool,
  apiVersions: strings,
  kubeVersion: string,
  nameTemplate: string,
  skipTests: bool,
  debug: bool,
  devel: bool,
};

const OLD_HELM_CHART = struct('types.HelmChartArgs', {
  chartName: string,
  chartVersion: string,
  chartRepoUrl: string,
  chartHome: folderPath,
  chartRepoName: string,
  helmBin: string,
  helmHome: string,
  values: filePath,
  valuesLocal: anyMap,
  valuesMerge: string,
  releaseName: string,
  releaseNamespace: string,
  extraArgs: strings,
});

export const KUSTOMIZATION = struct('types.Kustomization', {
  ...embedded('TypeMeta', { apiVersion: string, kind: string }),
  metadata: optional(OBJECT_META),
  openapi: { ...stringMap, names: 'file' } as typeof stringMap,
  resources: pathsTo('resource'),
  bases: pathsTo('resource'),
  components: pathsTo('component'),
  crds: pathsTo('file'),
  configurations: pathsTo('file'),
  configMapGenerator: listOf(CONFIG_MAP_ARGS),
  secretGenerator: listOf(struct('types.SecretArgs', { ...GENERATOR_FIELDS, type: string })),
  generatorOptions: optional(GENERATOR_OPTIONS),
  helmGlobals: optional(struct('types.HelmGlobals', HELM_GLOBALS_FIELDS)),
  helmCharts: listOf(struct('types.HelmChart', HELM_CHART_FIELDS)),
  helmChartInflationGenerator: listOf(OLD_HELM_CHART),
  generators: pathsTo('plugin'),
  patchesStrategicMerge: STRATEGIC_MERGE_PATCHES,
  patches: listOf(PATCH),
  namespace: string,
  namePrefix: string,
  nameSuffix: string,
  labels: listOf(LABEL),
  commonLabels: stringMap,
  commonAnnotations: stringMap,
  patchesJson6902: listOf(PATCH),
  replicas: listOf(REPLICA),
  images: listOf(IMAGE),
  imageTags: listOf(IMAGE),
  replacements: listOf(REPLACEMENT_ENTRY),
  transformers: pathsTo('plugin'),
  validators: pathsTo('plugin'),
  vars: listOf(VAR),
  sortOptions: optional(SORT_OPTIONS),
  buildMetadata: strings,
});

export type Kustomization = Decoded<typeof KUSTOMIZATION>;
export type PatchEntry = Decoded<typeof PATCH>;
export type Replacement = Decoded<typeof REPLACEMENT>;
export type Var = Decoded<typeof VAR>;
export type SortOptions = Decoded<typeof SORT_OPTIONS>;
export type GeneratorArgs = Decoded<typeof CONFIG_MAP_ARGS>;
export type GeneratorOptions = Decoded<typeof GENERATOR_OPTIONS>;
