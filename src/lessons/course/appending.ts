import type { Lesson } from '../lesson.ts';
import { deployment } from '../pod.ts';

export const appending: Lesson = {
  id: 'appending',
  title: 'Append with /-',
  tool: 'kubectl',
  type: 'json',
  paragraphs: [
    'Inside a list, `add` overwrites nothing. It inserts the value at that position and moves the later items along.',
    'To add at the end without counting, write `-` as the position. The value is one item, not a list.',
  ],
  sample: `- op: add
  path: /metadata/finalizers/-
  value: example.com/cleanup
`,
  task: "The patch wipes out the container's arguments. Make it keep them and add `--verbose` as the last one.",
  hint: 'The path ends at `args`, so it sets the whole list. Go one step further, to `-`, and take the brackets off the value.',
  takeaway: '`/-` appends, however long the list is. It does need the list to exist, which is the next lesson.',
  given: {
    'resource.yaml': deployment(
      'web',
      `containers:
  - name: app
    image: shop:1.4
    args:
      - serve
      - --port=8080
`,
    ),
  },
  start: {
    'patch.yaml': `- op: add
  path: /spec/template/spec/containers/0/args
  value: [--verbose]
`,
  },
  solution: {
    'patch.yaml': `- op: add
  path: /spec/template/spec/containers/0/args/-
  value: --verbose
`,
  },
};
