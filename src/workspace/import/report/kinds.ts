import { capitalised } from '../../../engine/exports/support.ts';

/** The kinds that people patch most, with their short names, by apiVersion. */
const KINDS = Object.entries({
  v1: 'Pod:po Service:svc ConfigMap:cm Secret Namespace:ns Node:no ServiceAccount:sa PersistentVolume:pv PersistentVolumeClaim:pvc',
  'apps/v1': 'Deployment:deploy StatefulSet:sts DaemonSet:ds ReplicaSet:rs',
  'batch/v1': 'Job CronJob:cj',
  'autoscaling/v2': 'HorizontalPodAutoscaler:hpa',
  'networking.k8s.io/v1': 'Ingress:ing NetworkPolicy:netpol',
  'rbac.authorization.k8s.io/v1': 'Role RoleBinding ClusterRole ClusterRoleBinding',
  'storage.k8s.io/v1': 'StorageClass:sc',
  'apiextensions.k8s.io/v1': 'CustomResourceDefinition:crd',
}).flatMap(([apiVersion, kinds]) =>
  kinds.split(' ').map((names) => {
    const [kind = '', short] = names.split(':');
    return { apiVersion, kind, short };
  }),
);

export function knownKind(name: string): { apiVersion: string; kind: string } | undefined {
  const singulars = [name, name.replace(/s$/, ''), name.replace(/es$/, ''), name.replace(/ies$/, 'y')];
  return KINDS.find(({ kind, short }) => short === name || singulars.includes(kind.toLowerCase()));
}

/** For a name that kubectl takes, such as `deploy` or `widgets.example.com`. */
export function kindCalled(type: string): { apiVersion: string; kind: string } {
  const [name = '', ...group] = type.toLowerCase().split('.');
  const kind = capitalised(name.replace(/s$/, '') || 'example');
  return knownKind(name) ?? { apiVersion: `${group.join('.') || 'example.com'}/v1`, kind };
}
