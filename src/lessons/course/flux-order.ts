import type { Lesson } from '../lesson.ts';

const shop = (target: string): string => `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: shop
  namespace: flux-system
spec:
  patches:
    - target:
        kind: Deployment
${target}
      patch: |-
        - op: replace
          path: /spec/replicas
          value: 5
  targetNamespace: shop
  postBuild:
    substitute:
      REGION: eu
  path: ./app
  sourceRef: {kind: GitRepository, name: flux-system}
  interval: 10m
  prune: true
`;

export const fluxOrder: Lesson = {
  id: 'flux-order',
  title: "When Flux's patches and variables run",
  tool: 'kustomize',
  via: ['cluster/shop.yaml#shop'],
  paragraphs: [
    "Flux does not wrap your folder in an overlay. It edits the folder's own kustomization: its `patches` go to the end of the list there, and `targetNamespace` takes the place of `namespace`. Argo CD does the same with `source.kustomize`.",
    'Then kustomize runs, in its usual order: patches first, and the namespace later. Only after that does Flux fill in the `${VARIABLES}` of `postBuild`, in the printed text.',
  ],
  prediction: {
    question:
      'The output will have a Deployment `web-eu` in the namespace `shop`, and the patch targets just that. Does it apply?',
    choices: ['Yes', 'No, and the build fails', 'No, and the build succeeds without it'],
    answer: 2,
    why: 'When the patch runs, the Deployment has no namespace and is still called `web-${REGION}`. And a `target` that matches nothing is no error.',
  },
  task: 'Make the patch apply, so that `web-eu` has 5 replicas and `worker` keeps its one.',
  hint: 'Leave the namespace out. A `name` is a regular expression, so `web-.*` finds the Deployment whatever its variable becomes.',
  takeaway:
    'A patch of Flux or Argo CD sees what a last patch in the folder would see: no `targetNamespace`, no prefix of that folder, and no variable filled in. The steps above the output show the order.',
  given: {
    'app/kustomization.yaml': `resources:
  - deployments.yaml
`,
    'app/deployments.yaml': `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web-\${REGION}
spec:
  replicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  replicas: 1
`,
  },
  start: { 'cluster/shop.yaml': shop('        name: web-eu\n        namespace: shop') },
  solution: { 'cluster/shop.yaml': shop('        name: web-.*') },
};
