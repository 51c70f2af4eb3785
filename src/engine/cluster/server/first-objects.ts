// What a new server holds (kubernetes: pkg/controlplane/controller, and pkg/registry/scheduling/rest).
import type { KubeObject } from '../api/object.ts';

function priorityClass(scope: string, value: number, description: string): KubeObject {
  const names = { apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass' };
  return Object.assign({ ...names, metadata: { name: `system-${scope}-critical` } }, { value, description });
}

export const FIRST_OBJECTS: readonly KubeObject[] = [
  ...['default', 'kube-node-lease', 'kube-public', 'kube-system'].map((name) => ({
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name },
  })),
  {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: 'kubernetes', labels: { component: 'apiserver', provider: 'kubernetes' } },
    spec: {
      clusterIP: '10.96.0.1',
      ipFamilyPolicy: 'SingleStack',
      ports: [{ name: 'https', port: 443, targetPort: 6443 }],
    },
  },
  priorityClass(
    'cluster',
    2_000_000_000,
    'Used for system critical pods that must run in the cluster, but can be moved to another node if necessary.',
  ),
  priorityClass('node', 2_000_001_000, 'Used for system critical pods that must not be moved from their current node.'),
];
