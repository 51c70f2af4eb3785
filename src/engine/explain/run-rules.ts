import { failedRuns } from '../cluster/failed-runs.ts';
import type { Run, Runner, Trace } from '../trace/trace.ts';
import { NOWHERE } from '../yaml/node.ts';
import { spanInFile } from '../yaml/position.ts';
import { oneForEachCause } from './causes.ts';
import { type DefectHandler, defectFinding } from './defect.ts';
import { inContext } from './failure-context.ts';
import type { FailureRule, Finding, Rule, RuleContext } from './finding.ts';
import { misfiled } from './rules/files/misfiled.ts';
import { fluxCause } from './rules/flux/generated.ts';
import { fromParents } from './rules/gitops/parents.ts';
import { conflictCause, hiddenCause } from './rules/yaml/yaml-syntax/hidden-causes.ts';
import { shellQuoting } from './rules/yaml/yaml-syntax/shell-quoting.ts';
import { causeOf } from './shared/cause.ts';
import type { KeysOf } from './subject.ts';
import { SUBJECTS } from './subjects.ts';

const RULES: readonly Rule[] = [failure, ...SUBJECTS.flatMap(({ rules }) => rules)];

const known = new WeakMap<Run, readonly Finding[]>();

/** What all rules make of a run. */
export function findingsOf(run: Run, rerun: Runner, onDefect: DefectHandler): readonly Finding[] {
  let findings = known.get(run);
  if (!findings) {
    const { trace } = run;
    const context = { ...run, rerun, findingsOf: (other: Run) => findingsOf(other, rerun, onDefect) };
    const all = rulesFor(trace).flatMap((rule) => {
      try {
        return rule(trace, context);
      } catch (error) {
        onDefect(error);
        return rule === failure
          ? defectFinding('error', trace.stop?.failure.at ?? NOWHERE, error)
          : defectFinding('warning', NOWHERE, error);
      }
    });
    all.push(...fromParents(trace, (parent) => findingsOf(parent, rerun, onDefect)));
    if (trace.stop && !all.some(({ severity }) => severity === 'error'))
      all.push(defectFinding('error', trace.stop.failure.at, `no rule explains ${trace.stop.failure.kind}`));
    findings = oneForEachCause(withoutRepeats(all));
    known.set(run, findings);
  }
  return findings;
}

/** Past a limit, the other rules would go over all that grew, and each of their fixes would build it again. */
function rulesFor({ stop }: Trace): readonly Rule[] {
  return stop?.failure.kind === 'limit-exceeded' ? [failure] : RULES;
}

/** A base that is included twice gives each of its findings twice. */
function withoutRepeats(findings: readonly Finding[]): Finding[] {
  const seen = new Set<string>();
  return findings.filter(({ code, severity, about, at }) => {
    const { source, start, end } = spanInFile(at);
    const key = JSON.stringify([code, severity, about, source?.file, start, end]);
    return !seen.has(key) && seen.add(key);
  });
}

type ExplainedKind = KeysOf<(typeof SUBJECTS)[number]['failures']>;

/** Its type lists the kinds that have a rule, so `failure` does not compile while one is missing. */
const FAILURE_RULES: Record<ExplainedKind, FailureRule> = Object.assign(
  {},
  ...SUBJECTS.map(({ failures }) => failures),
);

/** Why the run stopped. */
function failure(trace: Trace, context: RuleContext): readonly Finding[] {
  if (!trace.stop) {
    return failedRuns(trace).flatMap((run) =>
      failure(run.trace, { ...context, ...run }).map((found) => ({
        ...found,
        toolMessage: found.toolMessage ?? run.stderr.trimEnd(),
      })),
    );
  }
  const cause = causeOf(trace.stop.failure);
  const rule = FAILURE_RULES[cause.kind];
  const findings =
    conflictCause(cause, trace) ??
    hiddenCause(cause, context) ??
    shellQuoting(trace) ??
    fluxCause(cause, trace) ??
    misfiled(cause, trace) ??
    rule(cause, trace, context);
  return findings.map((finding) => inContext(finding, trace));
}
