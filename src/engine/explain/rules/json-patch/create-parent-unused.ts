// A patch that sets `createParent`, and does not need it.

import { type Entry, jsonPatch, operation } from '../../entry.ts';
import { type Finding, note, type RuleContext } from '../../finding.ts';
import type { Trace } from '../../shared/steps.ts';
import { aboutKey, isNeeded, stockRewrite, usesOf } from './create-parent.ts';

export const CREATE_PARENT_UNUSED: Entry = {
  code: 'create-parent-unused',
  title: 'createParent has nothing to create',
  explanation: 'Every parent on the path exists, so the real tools give the same output. The key can go.',
  example: () => jsonPatch(`${operation('add', '/spec/replicas', '2')}  createParent: true\n`),
};

export function unusedCreateParent(trace: Trace, context: RuleContext): Finding[] {
  const uses = usesOf(trace);
  if (!uses[0] || uses.some(isNeeded)) return [];
  return note('create-parent-unused', {
    ...aboutKey(uses[0], trace),
    message: '`createParent` has no effect here: every parent exists',
    label: 'not needed',
    candidates: () => stockRewrite('Remove `createParent`', context),
  });
}
