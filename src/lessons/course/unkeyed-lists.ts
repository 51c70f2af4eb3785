import type { Lesson } from '../lesson.ts';
import { deployment } from '../pod.ts';

export const unkeyedLists: Lesson = {
  id: 'unkeyed-lists',
  title: 'Lists without a merge key',
  tool: 'kubectl',
  type: 'strategic',
  anyOrder: true,
  paragraphs: [
    'Only the schema says whether a list has a merge key. Nothing in the YAML shows it, and lists that look alike can differ. To look one up, open “Which lists merge?” in Compare.',
  ],
  prediction: {
    question: 'The container has one `envFrom` entry, and the patch gives another. Which does it end up with?',
    choices: ['Both', "Only the resource's", "Only the patch's"],
    answer: 2,
    why: "`containers` merges by `name`, but `envFrom` has no merge key, so the patch's list replaces the old one. `args`, `command` and `tolerations` have none either.",
  },
  task: 'Still with a strategic merge patch, have the container read both the ConfigMap `settings` and the Secret `credentials`.',
  hint: 'The list in the patch is the whole new list, so it has to repeat the entry that is there.',
  takeaway:
    'The patch now holds a copy of the list, and will erase any entry that the resource gains later. Appending with a JSON patch would not.',
  given: {
    'resource.yaml': deployment(
      'web',
      `containers:
  - name: app
    image: shop:1.4
    envFrom:
      - configMapRef:
          name: settings
`,
    ),
  },
  start: {
    'patch.yaml': `spec:
  template:
    spec:
      containers:
        - name: app
          envFrom:
            - secretRef:
                name: credentials
`,
  },
  solution: {
    'patch.yaml': `spec:
  template:
    spec:
      containers:
        - name: app
          envFrom:
            - configMapRef:
                name: settings
            - secretRef:
                name: credentials
`,
  },
};
