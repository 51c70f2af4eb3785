import type { Lesson } from '../lesson.ts';
import { pod } from '../pod.ts';

export const pointers: Lesson = {
  id: 'pointers',
  title: 'Point at a value',
  tool: 'kubectl',
  type: 'json',
  paragraphs: [
    'A JSON patch is a list of operations, run in order. Each has an `op`, such as `add`, `replace` or `remove`, and a `path` that says where.',
    'The path is a JSON pointer: a slash before each step down from the top of the resource. A step into a map is a key. A step into a list is a position, counted from 0. There is no way to pick a list item by name.',
    'The output follows your typing. It shows what the patch changes in the resource as a cluster stores it: with its keys sorted and its defaults filled in.',
  ],
  task: 'The patch upgrades the wrong container. Edit it in the Patches pane, so that `proxy` runs `envoy:1.31` and `app` stays as it was.',
  hint: '`proxy` is the second container, and positions start at 0.',
  takeaway:
    'A pointer knows only keys and positions. It never checks that the item at a position is the one you meant.',
  given: {
    'resource.yaml': pod(
      'web',
      `containers:
  - name: app
    image: shop:1.4
  - name: proxy
    image: envoy:1.30
`,
    ),
  },
  start: {
    'patch.yaml': `- op: replace
  path: /spec/containers/0/image
  value: envoy:1.31
`,
  },
  solution: {
    'patch.yaml': `- op: replace
  path: /spec/containers/1/image
  value: envoy:1.31
`,
  },
};
