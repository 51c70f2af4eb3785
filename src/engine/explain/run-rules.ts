import type { Run, Runner, Trace } from '../trace/trace.ts';
import { NOWHERE } from '../yaml/node.ts';
import { spanInFile } from '../yaml/position.ts';
import { oneForEachCause } from './causes.ts';
import { type DefectHandler, defectFinding } from './defect.ts';
import { failure } from './failure-rules.ts';
import type { Finding, Rule } from './finding.ts';
import { SUBJECTS } from './subjects.ts';

const RULES: readonly Rule[] = [failure, ...SUBJECTS.flatMap(({ rules }) => rules)];

const known = new WeakMap<Run, readonly Finding[]>();

/** What all rules make of a run. */
export function findingsOf(run: Run, rerun: Runner, onDefect: DefectHandler): readonly Finding[] {
  let findings = known.get(run);
  if (!findings) {
    const { trace } = run;
    const context = { ...run, rerun };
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
