import type { Failure } from '../failure.ts';
import type { Run, Runner } from '../trace/trace.ts';
import { spanInFile } from '../yaml/position.ts';
import { oneForEachCause } from './causes.ts';
import { failure } from './failure-rules.ts';
import type { Finding, Rule } from './finding.ts';
import { type DefectHandler, guarded } from './guard.ts';
import { SUBJECTS } from './subjects.ts';

const RULES: readonly Rule[] = [failure, ...SUBJECTS.flatMap(({ rules }): Rule[] => rules)];

const known = new WeakMap<Run, readonly Finding[]>();

/** What all rules make of a run. A base that is included twice has its faults told once. */
export function findingsOf(run: Run, rerun: Runner, onDefect: DefectHandler): readonly Finding[] {
  let findings = known.get(run);
  if (!findings) {
    const context = { ...run, rerun };
    const { stop } = run.trace;
    // Past a limit, the other rules would go over all that grew, and each of their fixes would build it again.
    const rules = stop?.failure.kind === 'limit-exceeded' ? [failure] : RULES;
    const all = rules.flatMap((rule) => guarded(() => rule(run.trace, context), onDefect));
    if (stop && !all.some(({ severity }) => severity === 'error')) all.push(unexplained(stop.failure));
    const keyOf = ({ code, message, at }: Finding): string =>
      `${code} ${at.source?.file} ${spanInFile(at).start} ${message}`;
    findings = oneForEachCause([...new Map(all.map((finding) => [keyOf(finding), finding])).values()]);
    known.set(run, findings);
  }
  return findings;
}

function unexplained({ at }: Failure): Finding {
  return {
    code: 'unexplained',
    severity: 'error',
    message: 'The build stops here',
    at,
    label: 'the place of the failure',
    why: "Patchlab met a bug of its own while working out the cause. The real tool's message still holds.",
  };
}
