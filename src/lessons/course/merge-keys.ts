import type { Lesson } from '../lesson.ts';
import { deployment } from '../pod.ts';

export const mergeKeys: Lesson = {
  id: 'merge-keys',
  title: 'Merge keys',
  tool: 'kubectl',
  type: 'strategic',
  anyOrder: true,
  paragraphs: [
    'A strategic merge patch is a merge patch that knows Kubernetes. For some lists the schema names a merge key, the field that identifies an item: `name` for `containers` and `env`, `mountPath` for `volumeMounts`.',
    'Such a list is not replaced. Each item of the patch merges into the item with the same key, wherever that stands.',
  ],
  prediction: {
    question:
      'The Deployment has the containers `app` and `proxy`. The patch names a container `envoy`. What comes out?',
    choices: [
      'An error: there is no such container',
      'Three containers',
      'One container, `envoy`',
      'Two containers, with `proxy` upgraded',
    ],
    answer: 1,
    why: 'An item whose key matches nothing is a new item. A mistyped name adds a container and reports success.',
  },
  task: 'Upgrade `proxy` to `envoy:1.31`, and give `app` the variable `REGION` with the value `eu-west`, keeping its `MODE`.',
  hint: 'List two containers, each with its `name` and only what changes. `env` merges by `name` too, so list only the new variable.',
  takeaway: 'Unlike a position, a merge key still finds its item after the list is reordered or grows.',
  given: {
    'resource.yaml': deployment(
      'web',
      `containers:
  - name: app
    image: shop:1.4
    env:
      - name: MODE
        value: live
  - name: proxy
    image: envoy:1.30
`,
    ),
  },
  start: {
    'patch.yaml': `spec:
  template:
    spec:
      containers:
        - name: envoy
          image: envoy:1.31
`,
  },
  solution: {
    'patch.yaml': `spec:
  template:
    spec:
      containers:
        - name: app
          env:
            - name: REGION
              value: eu-west
        - name: proxy
          image: envoy:1.31
`,
  },
};
