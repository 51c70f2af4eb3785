// Examples for the Cluster mode.
import { DEFAULTS, type Workspace } from '../workspace/workspace.ts';

function onCluster(title: string, summary: string, files: Workspace['files']) {
  return { group: 'On a cluster', title, summary, workspace: { ...DEFAULTS, mode: 'cluster', files } as Workspace };
}

/** `fields` are lines of its `spec`. */
function deployment(fields: string, tag = '1.4.0'): string {
  return `apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
${fields}  selector:
    matchLabels: {app: api}
  template:
    metadata:
      labels: {app: api}
    spec:
      containers:
      - name: api
        image: shop/api:${tag}
`;
}

export const APPLY_TWICE = onCluster('Apply a second version', 'What apply removes, and what it leaves alone', {
  'commands.sh': `kubectl apply -f v1.yaml
kubectl set env deployment/api DEBUG=all
# v2.yaml has neither DEBUG nor replicas.
# DEBUG stays, and replicas fall to 1.
kubectl apply -f v2.yaml
`,
  'v1.yaml': deployment('  replicas: 3\n'),
  'v2.yaml': deployment('', '1.5.0'),
});

const RECREATE = onCluster('Switch to the Recreate strategy', 'A default that you never wrote gets in the way', {
  'commands.sh': `kubectl apply -f api.yaml
kubectl patch deployment api -p '{"spec":{"strategy":{"type":"Recreate"}}}'
`,
  'api.yaml': deployment(''),
});

const CONFLICT = onCluster('Conflict in a server-side apply', 'Who owns replicas after kubectl scale', {
  'commands.sh': `kubectl apply --server-side -f api.yaml
kubectl scale deployment api --replicas=5
kubectl apply --server-side -f api.yaml
`,
  'api.yaml': deployment('  replicas: 2\n'),
});

export const CLUSTER_EXAMPLES = [APPLY_TWICE, RECREATE, CONFLICT];
