// A patch that uses `createParent`, which only Patchlab has, whether it needs it or not.

import { withFix } from '../../../input.ts';
import type { Run, Trace } from '../../../trace/trace.ts';
import { getKey } from '../../../yaml/node.ts';
import type { Entry } from '../../entry.ts';
import { jsonPatch, operation } from '../../examples.ts';
import type { Candidate, Finding, RuleContext } from '../../finding.ts';
import { rewritingWithParents } from '../../repair/parents.ts';
import { type AppliedOperation, appliedOperations } from '../../shared/json-patch/applied.ts';
import { operationsOf } from '../../shared/json-patch/json-step.ts';
import { printingAs } from '../../shared/json-patch/rewrite.ts';
import { namesOf, placeText } from '../../shared/wording.ts';
import { appendingByReplacement } from './json-append-missing-list.ts';

export const CREATE_PARENT: readonly Entry[] = [
  {
    code: 'create-parent',
    title: 'The build depends on createParent',
    explanation:
      '`createParent: true` is a proposal that only Patchlab carries out. The real tools ignore the key, and fail on the missing parent. The fix rewrites the patch for them.',
    example: () =>
      jsonPatch(`${operation('add', '/spec/template/spec/nodeSelector/pool', 'web')}  createParent: true\n`),
  },
];

function usesOf(trace: Trace): AppliedOperation[] {
  return appliedOperations(trace).filter(({ operation }) => operation.createParent);
}

/** One finding for the whole run, since one click rewrites every patch that uses the extension. */
export function createParent(trace: Trace, context: RuleContext): Finding[] {
  const uses = usesOf(trace);
  const needed = uses.find(({ applications }) => applications.some(({ run }) => run.createdParent));
  const use = needed ?? uses[0];
  if (!use) return [];

  const { tool } = trace;
  const at = getKey(use.operation.node, 'createParent') ?? use.operation.node;
  const why = `\`createParent\` is a proposal that only Patchlab follows. Real ${tool} ignores the key.`;
  if (!needed) {
    const message = '`createParent` has no effect here: every parent exists';
    const candidates = (): Candidate[] => stockRewrite('Remove `createParent`', context);
    return [{ code: 'create-parent-unused', severity: 'note', message, at, label: 'not needed', why, candidates }];
  }

  const lacking = needed.applications.filter(({ run }) => run.createdParent);
  const parent = placeText(lacking[0]?.run.createdParent ?? []);
  return [
    {
      code: 'create-parent',
      severity: 'warning',
      message: `This output depends on \`createParent\`: real ${tool} fails here`,
      at,
      label: `creates ${parent} on ${namesOf(lacking.map(({ resource }) => resource))}`,
      why,
      toolMessage: context.rerun({ ...trace.input, stock: true }).stderr.trimEnd(),
      candidates() {
        const stock = stockRewrite(`Rewrite for stock ${tool}, with the same output`, context);
        const isOnlyPatch = uses.every(({ step }) => step.entry === needed.step.entry);
        const general = isOnlyPatch ? appendingByReplacement(needed.step) : [];
        return stock.flatMap((named) => [named, ...general.map((one) => printingAs(named, one, context))]);
      },
    },
  ];
}

/** Patch by patch, since several may share a file or a target. */
function stockRewrite(title: string, context: RuleContext): Candidate[] {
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
