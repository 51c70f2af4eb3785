// What a first visit shows, and the problems that people most often bring.

import { DEFAULTS, type Mode, type Workspace } from '../workspace/workspace.ts';
import { APPLY_TWICE, CLUSTER_EXAMPLES } from './cluster-examples.ts';
import { COMPARISONS, ENV_FROM } from './comparisons.ts';

export interface Example {
  readonly group: string;
  readonly title: string;
  readonly summary: string;
  readonly workspace: Workspace;
}

const WORKING = 'Working';
const BROKEN = 'Problems to solve';

const API = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  replicas: 1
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

const OVERLAY: Example = {
  group: WORKING,
  title: 'A production overlay',
  summary: 'A base, two patches and a new image tag',
  workspace: {
    ...DEFAULTS,
    dir: 'production',
    files: {
      'base/kustomization.yaml': `resources:
- deployment.yaml
`,
      'base/deployment.yaml': API,
      'production/kustomization.yaml': `namespace: shop
resources:
- ../base
images:
- {name: shop/api, newTag: 1.5.2}
patches:
- path: limits.yaml
- target:
    kind: Deployment
  patch: |-
    - op: replace
      path: /spec/replicas
      value: 3
`,
      'production/limits.yaml': `apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  template:
    spec:
      containers:
      - name: api # merged into the container of this name
        resources:
          limits: {memory: 512Mi}
`,
      'staging/kustomization.yaml': `namespace: shop-staging
resources:
- ../base
images:
- {name: shop/api, newTag: 1.6.0-rc.1}
`,
    },
  },
};

const FLUX: Example = {
  group: WORKING,
  title: 'Deploy with Flux',
  summary: "A Kustomization's patches and variables on top of a folder",
  workspace: {
    ...DEFAULTS,
    dir: 'apps/api',
    via: ['clusters/production/api.yaml#api'],
    files: {
      'clusters/production/api.yaml': `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: api, namespace: flux-system}
spec:
  path: ./apps/api
  targetNamespace: shop
  postBuild:
    substitute: {API_VERSION: 1.5.2}
  patches:
  - target: {kind: Deployment}
    patch: |-
      - {op: replace, path: /spec/replicas, value: 3}
  sourceRef: {kind: GitRepository, name: flux-system}
  interval: 10m
  prune: true
`,
      'apps/api/kustomization.yaml': `resources:
- deployment.yaml
`,
      'apps/api/deployment.yaml': API.replace('1.4.0', `\${API_VERSION}`),
    },
  },
};

const ARGO_CD: Example = {
  group: WORKING,
  title: 'Deploy with Argo CD',
  summary: "An Application's image and patch on top of a folder",
  workspace: {
    ...DEFAULTS,
    dir: 'apps/api',
    via: ['clusters/production/api.yaml#api'],
    files: {
      'clusters/production/api.yaml': `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: api, namespace: argocd}
spec:
  source:
    path: apps/api
    kustomize:
      images: [shop/api:1.5.2]
      patches:
      - target: {kind: Deployment}
        patch: |-
          - {op: replace, path: /spec/replicas, value: 3}
    repoURL: https://git.example.com/shop.git
  destination: {name: in-cluster, namespace: shop}
  project: default
`,
      'apps/api/kustomization.yaml': `resources:
- deployment.yaml
`,
      'apps/api/deployment.yaml': API,
    },
  },
};

const SIDECAR: Example = {
  group: WORKING,
  title: 'Add a sidecar with kubectl',
  summary: 'Switch the type to merge, and the first container is gone',
  workspace: {
    ...DEFAULTS,
    mode: 'kubectl',
    server: true,
    files: {
      'resource.yaml': API,
      'patch.yaml': `spec:
  replicas: 3
  template:
    spec:
      containers:
      - name: proxy
        image: shop/proxy:2.0
`,
    },
  },
};

const MISSING_LIST: Example = {
  group: BROKEN,
  title: 'Append to a list that may be missing',
  summary: '/envFrom/- works on one Deployment and fails on another',
  workspace: {
    ...DEFAULTS,
    files: {
      'kustomization.yaml': `# Give each Deployment cluster-settings too.
resources:
- deployments.yaml
patches:
- target:
    kind: Deployment
  patch: |-
    - op: add
      path: /spec/template/spec/containers/0/envFrom/-
      # createParent: true
      value:
        configMapRef:
          name: cluster-settings
`,
      'deployments.yaml': `apiVersion: apps/v1
kind: Deployment
metadata:
  name: relay
spec:
  template:
    spec:
      containers:
      - name: relay
        image: shop/relay:8
        envFrom:
        - configMapRef:
            name: relay-settings
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  template:
    spec:
      containers:
      - name: api
        image: shop/api:1.4.0
`,
    },
  },
};

const POD_ANNOTATION: Example = {
  group: BROKEN,
  title: 'Annotate a pod template',
  summary: 'The same add works on the Deployment and fails on its pods',
  workspace: {
    ...DEFAULTS,
    files: {
      'kustomization.yaml': `resources:
- deployment.yaml
patches:
- path: annotate.yaml
  target:
    kind: Deployment
    name: web
`,
      'deployment.yaml': `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: web
        image: shop/web:3.1
`,
      'annotate.yaml': `# Neither place has annotations, yet only one add fails.
- op: add
  path: /metadata/annotations/owner
  value: storefront
- op: add
  path: /spec/template/metadata/annotations/owner
  value: storefront
`,
    },
  },
};

const THREE_ADDS: Example = {
  group: BROKEN,
  title: 'Three adds leave one annotation',
  summary: 'kubectl reports success, and only the last one is there',
  workspace: {
    ...DEFAULTS,
    mode: 'kubectl',
    server: true,
    patchType: 'json',
    files: {
      'resource.yaml': `apiVersion: v1
kind: Pod
metadata:
  name: worker
spec:
  containers:
  - name: worker
    image: shop/worker:5
`,
      'patch.yaml': `- op: add
  path: /metadata/annotations
  value: {example.com/team: payments}
- op: add
  path: /metadata/annotations
  value: {example.com/tier: batch}
- op: add
  path: /metadata/annotations
  value: {example.com/pager: night-shift}
`,
    },
  },
};

const CUSTOM_RESOURCE: Example = {
  group: BROKEN,
  title: 'Delete and patch custom resources',
  summary: '$patch: delete works, but a patched list loses its items',
  workspace: {
    ...DEFAULTS,
    files: {
      'kustomization.yaml': `resources:
- pipelines.yaml
patches:
- path: slower-tests.yaml
- target:
    kind: Pipeline
    name: nightly
  patch: |-
    $patch: delete
    apiVersion: example.com/v1
    kind: Pipeline
    metadata:
      name: nightly
`,
      'pipelines.yaml': `apiVersion: example.com/v1
kind: Pipeline
metadata:
  name: release
spec:
  stages:
  - name: compile
    minutes: 5
  - name: test
    minutes: 10
---
apiVersion: example.com/v1
kind: Pipeline
metadata:
  name: nightly
spec:
  schedule: "0 2 * * *"
`,
      'slower-tests.yaml': `# Meant to change one stage and keep the other.
apiVersion: example.com/v1
kind: Pipeline
metadata:
  name: release
spec:
  stages:
  - name: test
    minutes: 30
`,
    },
  },
};

const BARE_ENTRY: Example = {
  group: BROKEN,
  title: 'Move from patchesStrategicMerge to patches',
  summary: 'Renaming the field is not enough: "cannot unmarshal string"',
  workspace: {
    ...DEFAULTS,
    files: {
      'kustomization.yaml': `resources:
- settings.yaml
# This worked under the name patchesStrategicMerge.
patches:
- |-
  $patch: delete
  apiVersion: v1
  kind: ConfigMap
  metadata:
    name: debug-settings
`,
      'settings.yaml': `apiVersion: v1
kind: ConfigMap
metadata:
  name: app-settings
data:
  currency: EUR
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: debug-settings
data:
  profiler: enabled
`,
    },
  },
};

export const EXAMPLES: readonly Example[] = [
  OVERLAY,
  SIDECAR,
  FLUX,
  ARGO_CD,
  MISSING_LIST,
  POD_ANNOTATION,
  THREE_ADDS,
  CUSTOM_RESOURCE,
  BARE_ENTRY,
  ...CLUSTER_EXAMPLES,
  ...COMPARISONS,
];

/** What each mode opens with. */
export const STARTERS: Record<Mode, Example> = {
  kustomize: OVERLAY,
  kubectl: SIDECAR,
  cluster: APPLY_TWICE,
  compare: ENV_FROM,
};
