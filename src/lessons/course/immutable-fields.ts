import type { Lesson } from '../lesson.ts';

const web = (inSelector: string, inTemplate: string): string => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels:
      app: web${inSelector}
  template:
    metadata:
      labels:
        app: web${inTemplate}
    spec:
      containers:
        - name: app
          image: shop:1.4
`;

const [IN_SELECTOR, IN_TEMPLATE] = ['\n      tier: frontend', '\n        tier: frontend'];

export const immutableFields: Lesson = {
  id: 'immutable-fields',
  title: 'Fields that cannot change',
  tool: 'cluster',
  paragraphs: [
    "The server checks a change against the object that it holds. Some fields are immutable, so they are set once, when the object is created: a Deployment's `selector`, a Job's `template`, a Service's `clusterIP`, and nearly all of a Pod's `spec`.",
    'No type of patch gets around that. The only way to change such a field is to delete the object and create it again.',
  ],
  prediction: {
    question:
      '`v2.yaml` adds the label `tier` to both the selector and the pod template. An empty cluster accepts it. What about one that holds `v1.yaml`?',
    choices: ['It takes both changes', 'It takes the label, and keeps the old selector', 'It takes neither'],
    answer: 2,
    why: 'The server accepts or refuses an object as a whole. The selector may not change, so the pods do not get their label either.',
  },
  task: 'Edit `v2.yaml`, so that the pods get the label `tier: frontend` without the Deployment being deleted.',
  hint: 'A selector has to match the labels of the pods, but need not list them all.',
  takeaway:
    "Keep a selector as small as it can be. kustomize's `commonLabels` also writes to selectors, so adding a label there causes this same refusal.",
  given: {
    'commands.sh': `kubectl apply -f v1.yaml
kubectl apply -f v2.yaml
`,
    'v1.yaml': web('', ''),
  },
  start: { 'v2.yaml': web(IN_SELECTOR, IN_TEMPLATE) },
  solution: { 'v2.yaml': web('', IN_TEMPLATE) },
};
