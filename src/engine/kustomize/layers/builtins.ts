// kustomize's built-in plugins. Those that a kustomization's fields configure run in the order listed here
// (kustomize: api/internal/target/kusttarget_configplugin.go).
import { CONFIG_MAP, SECRET } from '../generators/data.ts';
import { HASH } from '../generators/hash.ts';
import { IAM_POLICY } from '../generators/iam-policy.ts';
import { PATCHES } from '../patches/patches.ts';
import { PATCHES_JSON_6902 } from '../patches/patches-json6902.ts';
import { PATCHES_STRATEGIC_MERGE } from '../patches/patches-strategic-merge.ts';
import type { Builtin, BuiltinGenerator } from '../plugin.ts';
import { REPLACEMENTS } from '../replacements/replacements.ts';
import { HELM_CHART } from '../stand-ins/helm.ts';
import { PREFIX, SUFFIX } from '../transformers/affix.ts';
import { ANNOTATIONS } from '../transformers/annotations.ts';
import { IMAGES } from '../transformers/images.ts';
import { LABELS } from '../transformers/labels.ts';
import { NAMESPACE } from '../transformers/namespace.ts';
import { REPLICAS } from '../transformers/replicas.ts';
import { VALUE_ADD } from '../transformers/value-add.ts';

export const GENERATORS: readonly BuiltinGenerator<unknown>[] = [CONFIG_MAP, SECRET, HELM_CHART, IAM_POLICY];

export const TRANSFORMERS: readonly Builtin<unknown>[] = [
  PATCHES_STRATEGIC_MERGE,
  PATCHES,
  NAMESPACE,
  PREFIX,
  SUFFIX,
  LABELS,
  ANNOTATIONS,
  PATCHES_JSON_6902,
  REPLICAS,
  IMAGES,
  REPLACEMENTS,
  VALUE_ADD,
  HASH,
];

/** A kind of plugin config that configures several transformers at once. */
export const COMBINED_KINDS: ReadonlyMap<string, readonly Builtin<unknown>[]> = new Map([
  ['PrefixSuffixTransformer', [PREFIX, SUFFIX]],
]);
