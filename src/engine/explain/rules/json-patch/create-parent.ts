// A patch that needs `createParent`, which only Patchlab has.

import { withFix } from '../../../input.ts';
import { getKey } from '../../../yaml/node.ts';
import { type Entry, jsonPatch, operation } from '../../entry.ts';
import { type Candidate, type Details, type Finding, type RuleContext, warning } from '../../finding.ts';
import { rewritingWithParents } from '../../repair/parents.ts';
import { type AppliedOperation, appliedOperations, operationsOf } from '../../shared/json-patch/json-step.ts';
import { printingAs } from '../../shared/json-patch/rewrite.ts';
import type { Run, Trace } from '../../shared/steps.ts';
import { namesOf, placeText } from '../../shared/wording.ts';
import { appendingByReplacement } from './json-append-missing-list.ts';

export const CREATE_PARENT: Entry = {
  code: 'create-parent',
  title: 'The build depends on createParent',
  explanation:
    '`createParent: true` is a proposal that only Patchlab carries out. The real tools ignore the key, and fail on the missing parent. The fix rewrites the patch for them.',
  example: () => jsonPatch(`${operation('add', '/spec/template/spec/nodeSelector/pool', 'web')}  createParent: true\n`),
};

export function aboutKey({ operation: { node } }: AppliedOperation, { tool }: Trace): Pick<Details, 'at' | 'why'> {
  const why = `\`createParent\` is a proposal that only Patchlab follows. Real ${tool} ignores the key.`;
  return { at: getKey(node, 'createParent') ?? node, why };
}

export function isNeeded({ applications }: AppliedOperation): boolean {
  return applications.some(({ run }) => run.createdParent);
}

export function usesOf(trace: Trace): AppliedOperation[] {
  return appliedOperations(trace).filter(({ operation }) => operation.createParent);
}

/** One finding for the whole run, since one click rewrites every patch that uses the extension. */
export function createParent(trace: Trace, context: RuleContext): Finding[] {
  const uses = usesOf(trace);
  const needed = uses.find(isNeeded);
  if (!needed) return [];
  const { tool } = trace;
  const lacking = needed.applications.filter(({ run }) => run.createdParent);
  const parent = placeText(lacking[0]?.run.createdParent ?? []);
  return warning('create-parent', {
    message: `This output depends on \`createParent\`: real ${tool} fails here`,
    ...aboutKey(needed, trace),
    label: `creates ${parent} on ${namesOf(lacking.map(({ resource }) => resource))}`,
    toolMessage: context.rerun({ ...trace.input, stock: true }).stderr.trimEnd(),
    candidates() {
      const stock = stockRewrite(`Rewrite for stock ${tool}, with the same output`, context);
      const isOnlyPatch = uses.every(({ step }) => step.entry === needed.step.entry);
      const general = isOnlyPatch ? appendingByReplacement(needed.step) : [];
      return stock.flatMap((named) => [named, ...general.map((one) => printingAs(named, one, context))]);
    },
  });
}

/** Rewrites one patch at a time and rebuilds after each, since several may share a file or a target. */
export function stockRewrite(title: string, context: RuleContext): Candidate[] {
  let changes: Candidate['changes'] = {};
  let run: Run = context;
  for (let left = usesOf(run.trace).length; left > 0; left--) {
    const [use] = usesOf(run.trace);
    if (!use) break;
    const [candidate] = rewritingWithParents(title, use.step, operationsOf(use.step));
    if (!candidate) return [];
    changes = { ...changes, ...candidate.changes };
    run = context.rerun(withFix(context.trace.input, { changes }));
  }
  return [{ title, changes, accepts: ({ stdout }) => stdout === context.stdout }];
}
