// The rule is in create-parent.ts, since one look at a run tells the two codes apart.
import type { Entry } from '../../entry.ts';
import { jsonPatch, operation } from '../../examples.ts';

export const CREATE_PARENT_UNUSED: readonly Entry[] = [
  {
    code: 'create-parent-unused',
    title: 'createParent has nothing to create',
    explanation: 'Every parent on the path exists, so the real tools give the same output. The key can go.',
    example: () => jsonPatch(`${operation('add', '/spec/replicas', '2')}  createParent: true\n`),
  },
];
