import type { Lesson } from '../lesson.ts';
import { deployment } from '../pod.ts';

export const missingParents: Lesson = {
  id: 'missing-parents',
  title: 'Missing parents',
  tool: 'kubectl',
  type: 'json',
  paragraphs: [
    '`add` creates only the last step of its path. Every step before that must exist already, or the whole patch fails.',
    'So find the first step that is missing, end the path there, and put the rest in the value. That is safe here, because there is nothing to overwrite.',
  ],
  sample: `# For a Deployment with no nodeSelector
- op: add
  path: /spec/template/spec/nodeSelector
  value:
    disk: ssd
`,
  task: 'Give the container a memory limit of `256Mi`, and keep its CPU request.',
  hint: '`resources` exists and `limits` does not. Add `limits`, with `memory: 256Mi` inside it.',
  takeaway:
    'Too long a path fails, and too short a path overwrites. The right one depends on what the resource already has.',
  given: {
    'resource.yaml': deployment(
      'web',
      `containers:
  - name: app
    image: shop:1.4
    resources:
      requests:
        cpu: 100m
`,
    ),
  },
  start: {
    'patch.yaml': `- op: add
  path: /spec/template/spec/containers/0/resources/limits/memory
  value: 256Mi
`,
  },
  solution: {
    'patch.yaml': `- op: add
  path: /spec/template/spec/containers/0/resources/limits
  value:
    memory: 256Mi
`,
  },
};
