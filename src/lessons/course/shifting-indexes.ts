import type { Lesson } from '../lesson.ts';
import { deployment } from '../pod.ts';

export const shiftingIndexes: Lesson = {
  id: 'shifting-indexes',
  title: 'Positions shift',
  tool: 'kubectl',
  type: 'json',
  paragraphs: [
    'Each operation works on the result of the one before it. `remove` takes an item out of a list and closes the gap.',
  ],
  prediction: {
    question:
      'The variables are `DEBUG`, `TRACE` and `REGION`. The patch removes position 0 and then position 1. Which is left?',
    choices: ['`DEBUG`', '`TRACE`', '`REGION`'],
    answer: 1,
    why: 'Once `DEBUG` is gone, `TRACE` is at 0 and `REGION` is at 1. The second operation removes `REGION`.',
  },
  task: 'Remove `DEBUG` and `TRACE`, and keep `REGION`.',
  hint: 'Removing a later item does not move the earlier ones.',
  takeaway: 'Remove from the end of a list first, and every position still means what it did in the file.',
  given: {
    'resource.yaml': deployment(
      'web',
      `containers:
  - name: app
    image: shop:1.4
    env:
      - name: DEBUG
        value: "1"
      - name: TRACE
        value: "1"
      - name: REGION
        value: eu-west
`,
    ),
  },
  start: {
    'patch.yaml': `- op: remove
  path: /spec/template/spec/containers/0/env/0
- op: remove
  path: /spec/template/spec/containers/0/env/1
`,
  },
  solution: {
    'patch.yaml': `- op: remove
  path: /spec/template/spec/containers/0/env/1
- op: remove
  path: /spec/template/spec/containers/0/env/0
`,
  },
};
