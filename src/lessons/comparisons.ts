// Starting points for Compare: one change, written each way as people tend to write it.
import type { Way } from '../engine/exports/compare.ts';
import { RESOURCE_FILE } from '../engine/exports/files.ts';
import { COMPARE_FILES, DEFAULTS, type Workspace } from '../workspace/workspace.ts';
import type { Example } from './examples.ts';
import { deployment } from './pod.ts';

function comparison(
  title: string,
  summary: string,
  settings: Partial<Workspace>,
  { resource, ...patches }: { resource: string } & Partial<Record<Way, string>>,
): Example {
  const texts = Object.entries(patches).map(([way, text]) => [COMPARE_FILES[way as Way], text]);
  const files = { [RESOURCE_FILE]: resource, ...Object.fromEntries(texts) };
  return { group: 'Compare', title, summary, workspace: { ...DEFAULTS, mode: 'compare', ...settings, files } };
}

const ON_CLUSTER = { server: true };

const SHARED_ONLY = `apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  template:
    spec:
      containers:
      - name: api
        envFrom:
        - configMapRef:
            name: shared
`;

export const ENV_FROM = comparison('Append to envFrom', 'A list without a merge key', ON_CLUSTER, {
  resource: deployment(
    'api',
    `containers:
- name: api
  image: api:2.0
  envFrom:
  - configMapRef:
      name: settings
`,
  ),
  json: `- op: add
  path: /spec/template/spec/containers/0/envFrom/-
  value:
    configMapRef:
      name: shared
`,
  merge: `spec:
  template:
    spec:
      containers:
      - name: api
        image: api:2.0
        envFrom:
        - configMapRef:
            name: settings
        - configMapRef:
            name: shared
`,
  strategic: SHARED_ONLY,
  apply: SHARED_ONLY,
});

const NEW_PROXY = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      containers:
      - name: proxy
        image: envoy:1.31
`;

export const CONTAINER = comparison(
  'Change one container',
  'By position, by copy and by name',
  { ...ON_CLUSTER, force: true },
  {
    resource: deployment(
      'web',
      `containers:
- name: app
  image: shop:1.4
- name: proxy
  image: envoy:1.30
`,
    ),
    json: `- op: replace
  path: /spec/template/spec/containers/1/image
  value: envoy:1.31
`,
    merge: `spec:
  template:
    spec:
      containers:
      - name: app
        image: shop:1.4
      - name: proxy
        image: envoy:1.31
`,
    strategic: NEW_PROXY,
    apply: NEW_PROXY,
  },
);

export const CUSTOM_RESOURCE = comparison(
  'Patch a custom resource',
  'A kind that no schema describes',
  { tool: 'kustomize' },
  {
    resource: `apiVersion: example.com/v1
kind: Broker
metadata:
  name: events
spec:
  queues:
    - name: orders
      size: 100
    - name: emails
      size: 20
`,
    json: `- op: replace
  path: /spec/queues/0/size
  value: 500
`,
    merge: `spec:
  queues:
    - name: orders
      size: 500
    - name: emails
      size: 20
`,
    strategic: `apiVersion: example.com/v1
kind: Broker
metadata:
  name: events
spec:
  queues:
    - name: orders
      size: 500
`,
  },
);

const TEAM = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  template:
    metadata:
      annotations:
        team: payments
`;

const ANNOTATION = comparison('Add an annotation', 'A map that may exist already', ON_CLUSTER, {
  resource: deployment(
    'web',
    `containers:
- name: app
  image: shop:1.4
`,
  ),
  json: `- op: add
  path: /spec/template/metadata/annotations
  value:
    team: payments
`,
  merge: `spec:
  template:
    metadata:
      annotations:
        team: payments
`,
  strategic: TEAM,
  apply: TEAM,
});

const UDP_ONLY = `apiVersion: v1
kind: Service
metadata:
  name: dns
spec:
  ports:
  - name: udp
    port: 53
    protocol: UDP
`;

export const UDP_PORT = comparison(
  'Add UDP beside TCP',
  'Only server-side apply merges ports by protocol too',
  ON_CLUSTER,
  {
    resource: `apiVersion: v1
kind: Service
metadata:
  name: dns
spec:
  ports:
  - name: tcp
    port: 53
    protocol: TCP
`,
    json: `- op: add
  path: /spec/ports/-
  value:
    name: udp
    port: 53
    protocol: UDP
`,
    merge: `spec:
  ports:
  - name: tcp
    port: 53
    protocol: TCP
  - name: udp
    port: 53
    protocol: UDP
`,
    strategic: UDP_ONLY,
    apply: UDP_ONLY,
  },
);

export const COMPARISONS: readonly Example[] = [ENV_FROM, CONTAINER, UDP_PORT, CUSTOM_RESOURCE, ANNOTATION];
