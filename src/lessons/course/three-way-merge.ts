import type { Lesson } from '../lesson.ts';

const settings = (data: string): string => `apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
data:
${data}`;

export const threeWayMerge: Lesson = {
  id: 'three-way-merge',
  title: 'Apply is a three-way merge',
  tool: 'cluster',
  paragraphs: [
    '`kubectl apply` does not send your file. It works out a patch from three things: the file, the object in the cluster, and the file as it was last applied, which it keeps in an annotation.',
    'What differs from the cluster is set. What the last file had and this one lacks is deleted. Everything else is left alone.',
    'The commands run from the top whenever you type. Put the cursor on one to see what it sent and what it changed.',
  ],
  prediction: {
    question:
      '`v1.yaml` has `region` and `legacy`. Someone adds `debug` by hand. Then `v2.yaml` is applied, which has only `region`. Which keys are left?',
    choices: ['Only `region`', '`region` and `debug`', '`region` and `legacy`', 'All three'],
    answer: 1,
    why: '`legacy` was in the last file, so apply deletes it. `debug` was in neither file, so apply takes it for the work of someone else.',
  },
  task: 'Edit `v2.yaml`, so that applying it removes `debug` as well.',
  hint: 'Leaving a key out removes it only if the last file had it. As in a merge patch, `null` removes it in any case.',
  takeaway:
    'Apply makes the cluster contain your file, not equal it. A change made by hand outlives every apply that does not mention it.',
  given: {
    'commands.sh': `kubectl apply -f v1.yaml
kubectl patch cm settings -p '{"data":{"debug":"true"}}'
kubectl apply -f v2.yaml
`,
    'v1.yaml': settings('  region: eu-west\n  legacy: "true"\n'),
  },
  start: { 'v2.yaml': settings('  region: eu-west\n') },
  solution: { 'v2.yaml': settings('  region: eu-west\n  debug: null\n') },
};
