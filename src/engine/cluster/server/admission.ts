// Admission that depends on what else the cluster holds. Patchlab does not run these, so it says when one would.
import type { Unchecked } from '../api/kind.ts';
import type { KubeObject } from '../api/object.ts';
import type { Store } from './store.ts';

const ADMISSION = 'admissionregistration.k8s.io/v1';

export function uncheckedAdmission(store: Store, { kind, metadata: { namespace } }: KubeObject): Unchecked[] {
  const holds = (apiVersion: string, held: string): boolean =>
    store.list(apiVersion, held).some(({ metadata }) => (metadata.namespace ?? namespace) === namespace);
  const labels = store.get({ apiVersion: 'v1', kind: 'Namespace' }, '', namespace)?.object.metadata.labels;
  const level = labels?.['pod-security.kubernetes.io/enforce'] ?? 'privileged';
  const usesResources = kind === 'Pod' || kind === 'PersistentVolumeClaim';
  const plugins = [
    kind === 'Pod' && level !== 'privileged' && `the Pod Security level "${level}"`,
    usesResources && holds('v1', 'LimitRange') && 'the LimitRange of its namespace',
    usesResources && holds('v1', 'ResourceQuota') && 'the ResourceQuota of its namespace',
    ['Mutating', 'Validating'].some((type) => holds(ADMISSION, `${type}WebhookConfiguration`)) && 'admission webhooks',
    holds(ADMISSION, 'ValidatingAdmissionPolicyBinding') && 'admission policies',
  ];
  return plugins.flatMap((what) => (what ? { what, path: [] } : []));
}
