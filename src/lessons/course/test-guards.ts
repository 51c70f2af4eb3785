import type { Lesson } from '../lesson.ts';
import { deployment } from '../pod.ts';

export const testGuards: Lesson = {
  id: 'test-guards',
  title: 'Guard a position with test',
  tool: 'kubectl',
  type: 'json',
  paragraphs: [
    'Positions also shift when someone edits the resource. A patch that is right today then changes another item, and still succeeds.',
    '`test` changes nothing. It compares the value at a path with its own, and if they differ the whole patch fails.',
  ],
  sample: `- op: test
  path: /spec/ports/0/name
  value: http
`,
  task: 'The patch removes the container `debug`, and it works. Make it fail instead if another container is ever at that position. The check tries it on such a Deployment.',
  hint: 'Before the `remove`, test that `/spec/template/spec/containers/1/name` is `debug`.',
  takeaway:
    'A failed deploy is easier to notice than a missing container. Put a `test` before any operation that relies on a position.',
  given: {
    'resource.yaml': deployment(
      'web',
      `containers:
  - name: app
    image: shop:1.4
  - name: debug
    image: busybox:1.36
`,
    ),
  },
  start: {
    'patch.yaml': `- op: remove
  path: /spec/template/spec/containers/1
`,
  },
  solution: {
    'patch.yaml': `- op: test
  path: /spec/template/spec/containers/1/name
  value: debug
- op: remove
  path: /spec/template/spec/containers/1
`,
  },
  otherBase: {
    described: 'a Deployment whose containers are `app`, `proxy` and `debug`',
    given: {
      'resource.yaml': deployment(
        'web',
        `containers:
  - name: app
    image: shop:1.4
  - name: proxy
    image: envoy:1.30
  - name: debug
    image: busybox:1.36
`,
      ),
    },
  },
};
