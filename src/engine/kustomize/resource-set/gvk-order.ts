// kustomize's order of kinds, used to sort both its output and its field specs (kustomize: kyaml/resid/gvk.go).
import { memoize } from '../../memoize.ts';
import type { Gvk } from '../../resource/identity.ts';
import { compareCodePoints } from '../../yaml/print/key-order.ts';

/** A kind that is not listed has rank 0. */
export type Ranks = ReadonlyMap<string, number>;

export function ranksOf(first: readonly string[], last: readonly string[]): Ranks {
  return new Map([
    ...first.map((kind, index) => [kind, index - first.length] as const),
    ...last.map((kind, index) => [kind, index + 1] as const),
  ]);
}

export const LEGACY_RANKS = ranksOf(
  `Namespace ResourceQuota StorageClass CustomResourceDefinition ServiceAccount PodSecurityPolicy Role ClusterRole
    RoleBinding ClusterRoleBinding ConfigMap Secret Endpoints Service LimitRange PriorityClass PersistentVolume
    PersistentVolumeClaim Deployment StatefulSet CronJob PodDisruptionBudget`.split(/\s+/),
  ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'],
);

export function compareGvks(a: Gvk, b: Gvk, ranks: Ranks = LEGACY_RANKS): number {
  return (ranks.get(a.kind) ?? 0) - (ranks.get(b.kind) ?? 0) || compareCodePoints(sortText(a), sortText(b));
}

const sortText = memoize(({ group, version, kind }: Gvk) => `${group || '~G'}_${version || '~V'}_${kind || '~K'}`);
