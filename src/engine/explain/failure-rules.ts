import type { Trace } from '../trace/trace.ts';
import { inContext } from './failure-context.ts';
import type { Finding, RuleContext } from './finding.ts';
import { misfiled } from './rules/files/misfiled.ts';
import { conflictCause } from './rules/yaml/merge-conflict.ts';
import { hiddenCause } from './rules/yaml/yaml-syntax/hidden-causes.ts';
import { shellQuoting } from './rules/yaml/yaml-syntax/shell-quoting.ts';
import { causeOf } from './shared/cause.ts';
import type { FailureRule, KeysOf } from './subject.ts';
import { SUBJECTS } from './subjects.ts';

type ExplainedKind = KeysOf<(typeof SUBJECTS)[number]['failures']>;

/** Looking up a cause in this does not compile while some kind of failure has no rule. */
const FAILURE_RULES: Record<ExplainedKind, FailureRule> = Object.assign(
  {},
  ...SUBJECTS.map(({ failures }) => failures),
);

/** Why the run stopped. */
export function failure(trace: Trace, context: RuleContext): readonly Finding[] {
  if (!trace.stop) return [];
  const cause = causeOf(trace.stop.failure);
  const rule = FAILURE_RULES[cause.kind];
  const findings =
    conflictCause(cause, trace) ??
    hiddenCause(cause, context) ??
    shellQuoting(trace) ??
    misfiled(cause, trace) ??
    rule(cause, trace, context);
  return findings.map((finding) => inContext(finding, trace));
}
