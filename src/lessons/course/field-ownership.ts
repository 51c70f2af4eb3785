import type { Lesson } from '../lesson.ts';
import { deployment } from '../pod.ts';

function web(image: string, replicas?: number): string {
  const manifest = deployment('web', `containers:\n  - name: app\n    image: ${image}\n`);
  return replicas === undefined ? manifest : manifest.replace('spec:\n', `spec:\n  replicas: ${replicas}\n`);
}

const scalingTo = (replicas: number): string => `kubectl apply --server-side -f v1.yaml
kubectl patch deployment web --field-manager autoscaler -p '{"spec":{"replicas":${replicas}}}'
kubectl apply --server-side -f v2.yaml
`;

export const fieldOwnership: Lesson = {
  id: 'field-ownership',
  title: 'Who owns a field',
  tool: 'cluster',
  paragraphs: [
    'The server records who set each field, in `metadata.managedFields`. Whoever changes a value becomes its owner. Click a line of the output to see who that is.',
    'With `kubectl apply --server-side` the server does the merge, and goes by those records. Your file lists the fields that you mean to own. A field that you drop from it is removed, unless someone else owns it.',
  ],
  prediction: {
    question:
      '`v1.yaml` asks for 2 replicas, and an autoscaler raises that to 5. `v2.yaml` has a new image, and still says 2. What does applying it do?',
    choices: ['It sets the image, and goes back to 2', 'It sets the image, and stays at 5', 'Nothing: it is refused'],
    answer: 2,
    why: 'The autoscaler owns `replicas` now, and to apply another value is a conflict. Without `--server-side`, apply would go back to 2 without a word.',
  },
  task: 'Edit `v2.yaml`, so that the new image goes out and the autoscaler keeps deciding the number of replicas.',
  hint: 'Writing 5 works until the autoscaler picks another number. Say nothing about a field that is not yours.',
  takeaway:
    'To settle a conflict, leave the field out if it is theirs. If it is yours, take it back with `--force-conflicts`.',
  given: { 'commands.sh': scalingTo(5), 'v1.yaml': web('shop:1.4', 2) },
  start: { 'v2.yaml': web('shop:1.5', 2) },
  solution: { 'v2.yaml': web('shop:1.5') },
  otherBase: { described: 'a day when the autoscaler has picked 8', given: { 'commands.sh': scalingTo(8) } },
};
