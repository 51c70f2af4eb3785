import type { Files } from '../../engine/api.ts';
import { DEFAULTS, type Workspace } from '../workspace.ts';

export function onCluster(script: string, files: Files = {}): Workspace {
  return { ...DEFAULTS, mode: 'cluster', files: { 'commands.sh': script, ...files } };
}

export const API = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  selector:
    matchLabels: {app: api}
  template:
    metadata:
      labels: {app: api}
    spec:
      containers:
      - name: api
        image: shop/api:1.4.0
`;

/** As a cluster prints it, after an autoscaler has taken `replicas`. */
export const LIVE_API = API.replace(
  'spec:\n',
  `  namespace: shop
  resourceVersion: "812"
  uid: 0b0c7b52-6a1e-4f0e-9d55-3c1f1f6f7a10
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1: {"f:spec": {"f:replicas": {}}}
    manager: autoscaler
    operation: Update
spec:
  replicas: 4
`,
);

/** A cluster refuses this patch, because of the `rollingUpdate` that it has defaulted. */
export const RECREATE = '{"spec":{"strategy":{"type":"Recreate"}}}';
