// Starting points for Compare: one change, written three ways as people tend to write it.
import type { PatchType } from '../engine/api.ts';
import { RESOURCE_FILE } from '../engine/exports/files.ts';
import type { Tool } from '../engine/exports/trace.ts';
import { COMPARE_FILES, DEFAULTS } from '../workspace/workspace.ts';
import type { Example } from './examples.ts';

function comparison(
  title: string,
  summary: string,
  tool: Tool,
  texts: Record<'resource' | PatchType, string>,
): Example {
  const files = {
    [RESOURCE_FILE]: texts.resource,
    [COMPARE_FILES.json]: texts.json,
    [COMPARE_FILES.merge]: texts.merge,
    [COMPARE_FILES.strategic]: texts.strategic,
  };
  return { group: 'Compare', title, summary, workspace: { ...DEFAULTS, mode: 'compare', tool, files } };
}

export const ENV_FROM = comparison('Append to envFrom', 'A list without a merge key', 'kubectl', {
  resource: `apiVersion: v1
kind: Pod
metadata:
  name: api
spec:
  containers:
    - name: api
      image: api:2.0
      envFrom:
        - configMapRef:
            name: settings
`,
  json: `- op: add
  path: /spec/containers/0/envFrom/-
  value:
    configMapRef:
      name: shared
`,
  merge: `spec:
  containers:
    - name: api
      image: api:2.0
      envFrom:
        - configMapRef:
            name: settings
        - configMapRef:
            name: shared
`,
  strategic: `apiVersion: v1
kind: Pod
metadata:
  name: api
spec:
  containers:
    - name: api
      envFrom:
        - configMapRef:
            name: shared
`,
});

export const CONTAINER = comparison('Change one container', 'By position, by copy and by name', 'kubectl', {
  resource: `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: app
      image: shop:1.4
    - name: proxy
      image: envoy:1.30
`,
  json: `- op: replace
  path: /spec/containers/1/image
  value: envoy:1.31
`,
  merge: `spec:
  containers:
    - name: app
      image: shop:1.4
    - name: proxy
      image: envoy:1.31
`,
  strategic: `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
    - name: proxy
      image: envoy:1.31
`,
});

export const CUSTOM_RESOURCE = comparison('Patch a custom resource', 'A kind that no schema describes', 'kustomize', {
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
});

const ANNOTATION = comparison('Add an annotation', 'A map that may exist already', 'kubectl', {
  resource: `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
        - name: app
          image: shop:1.4
`,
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
  strategic: `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  template:
    metadata:
      annotations:
        team: payments
`,
});

export const COMPARISONS: readonly Example[] = [ENV_FROM, CONTAINER, CUSTOM_RESOURCE, ANNOTATION];
