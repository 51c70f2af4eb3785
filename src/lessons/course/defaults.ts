import type { Lesson } from '../lesson.ts';
import { deployment } from '../pod.ts';

export const defaults: Lesson = {
  id: 'defaults',
  title: 'The server fills in defaults',
  tool: 'cluster',
  paragraphs: [
    'A cluster stores more than you send. The API server fills in a default for many fields that you leave out, and from then on they are like any other. The output shows them dimmed.',
    'A patch works on the stored object, so it meets fields that are in none of your files.',
  ],
  prediction: {
    question: '`web.yaml` has no `strategy`. The patch sets `strategy.type` to `Recreate`. What happens?',
    choices: [
      'It works',
      'It fails, because there is no `strategy` to patch',
      'It fails, because of a field that nobody wrote',
    ],
    answer: 2,
    why: 'The server gave the Deployment the type `RollingUpdate`, and a `rollingUpdate` map to go with it. The patch changes the type and keeps the map, which `Recreate` forbids.',
  },
  task: 'Edit `patch.yaml`, so that the strategy becomes `Recreate`.',
  hint: 'The same patch has to delete `rollingUpdate`. Set it to `null`.',
  takeaway:
    'Write a patch for what `kubectl get -o yaml` shows, not for your file. `--local` knows no defaults, and accepts the patch that failed here.',
  given: {
    'commands.sh': `kubectl apply -f web.yaml
kubectl patch deployment web --patch-file patch.yaml
`,
    'web.yaml': deployment('web', 'containers:\n  - name: app\n    image: shop:1.4\n'),
  },
  start: {
    'patch.yaml': `spec:
  strategy:
    type: Recreate
`,
  },
  solution: {
    'patch.yaml': `spec:
  strategy:
    type: Recreate
    rollingUpdate: null
`,
  },
};
