export const DEPLOYMENT = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  replicas: 1
  template:
    spec:
      containers:
      - name: api
        image: api:1
`;

/** Fails, since the container has no `envFrom`. */
export const APPEND_PATCH = `patches:
- target: {kind: Deployment}
  patch: |-
    - op: add
      path: /spec/template/spec/containers/0/envFrom/-
      value: {configMapRef: {name: common}}
`;

export const SMALL = { 'kustomization.yaml': 'resources:\n- deploy.yaml\n', 'deploy.yaml': DEPLOYMENT };

/** With the selector and labels that a cluster requires, so that it draws not even a note. */
export const COMPLETE = {
  ...SMALL,
  'deploy.yaml': DEPLOYMENT.replace(
    '  template:\n',
    '  selector: {matchLabels: {app: api}}\n  template:\n    metadata: {labels: {app: api}}\n',
  ),
};

export const REPOSITORY = {
  'README.md': 'Internal notes\n',
  'logo.png': Uint8Array.of(0x89, 0x50, 0x4e, 0x47),
  'base/kustomization.yaml': SMALL['kustomization.yaml'],
  'base/deploy.yaml': DEPLOYMENT,
  'overlays/dev/kustomization.yaml': 'resources:\n- ../../base\nnamePrefix: dev-\n',
  'overlays/prod/kustomization.yaml':
    'resources:\n- ../../base\nsecretGenerator:\n- name: db\n  envs: [db.env]\nnamePrefix: prod-\n',
  'overlays/prod/db.env': 'PASSWORD=hunter2\n',
};
