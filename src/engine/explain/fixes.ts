// Turns a finding's candidates into fixes, by rebuilding with each.
import type { Fix } from '../api.ts';
import { withFix } from '../input.ts';
import { withLocalVersions } from '../project/local/local-fixes.ts';
import type { Run, Runner } from '../trace/trace.ts';
import { causedFindings, isInEditedText, isResolved, newFindings, type Outcome } from './check/outcome.ts';
import {
  isHarmless,
  isRemoval,
  losesDeletion,
  lostComments,
  namingDrops,
  tidied,
  withComments,
} from './check/user-text.ts';
import type { DefectHandler } from './defect.ts';
import type { Candidate, Finding } from './finding.ts';
import { findingsOf } from './run-rules.ts';
import { breaksDecryption } from './shared/encrypted.ts';

/** For one finding. */
const MOST_REBUILDS = 24;
const MOST_OFFERED = 5;
/** How many candidates of a further finding are tried. */
const MOST_FOLLOWED = 3;

/** Candidates that were applied one after the other, and the run after the last. */
interface Attempt extends Outcome {
  readonly applied: readonly Candidate[];
}

/**
 * The candidates that resolve the finding and cause no other. Where one leaves a further error, or a warning in the
 * text that it edits, it is also offered together with the fixes of those.
 */
export function checkedFixes(finding: Finding, run: Run, rerun: Runner, onDefect: DefectHandler): Fix[] {
  const start: Attempt = { run, findings: findingsOf(run, rerun, onDefect), applied: [] };
  let rebuilds = 0;

  function rebuilt(from: Attempt, candidate: Candidate): Run {
    rebuilds++;
    return rerun(withFix(from.run.trace.input, candidate));
  }

  function apply(given: Candidate, target: Finding, from: Attempt): Attempt | undefined {
    const { input } = from.run.trace;
    let candidate = tidied(given, input);
    if (!candidate || rebuilds >= MOST_REBUILDS || breaksDecryption(candidate, input)) return undefined;
    let fixed = rebuilt(from, candidate);
    const lost = lostComments(candidate, input.files);
    if (lost.length > 0) {
      const plain = fixed;
      candidate = withComments(candidate, lost, input.files);
      fixed = rebuilt(from, candidate);
      if (lostComments(candidate, input.files).length > 0 || fixed.exit !== plain.exit || fixed.stdout !== plain.stdout)
        return undefined;
    }
    // A run that still fails has no output to judge yet.
    if (fixed.exit === 0 && candidate.accepts?.(fixed) === false) return undefined;
    if (losesDeletion(candidate, from.run, fixed)) return undefined;
    const next = {
      run: fixed,
      findings: findingsOf(fixed, rerun, onDefect),
      applied: [...from.applied, namingDrops(candidate, input.files)],
    };
    return isResolved(target, from, next) ? next : undefined;
  }

  /** The next error, or else a warning that the attempt causes, or uncovers in the text that it edits. */
  function remaining(attempt: Attempt): Finding | undefined {
    if (attempt.run.exit !== 0)
      return finding.severity === 'error' ? attempt.findings.find(({ severity }) => severity === 'error') : undefined;
    if (finding.severity === 'note' || attempt.applied.some(({ admitsLoss }) => admitsLoss)) return undefined;
    const warnings = newFindings(start, attempt).filter(({ severity }) => severity === 'warning');
    const caused = causedFindings(finding, start, attempt);
    return warnings.find((other) => caused.includes(other) || isInEditedText(other, start, attempt));
  }

  function isSound(attempt: Attempt): boolean {
    const isAdmitted = ({ severity }: Finding): boolean =>
      severity === 'warning' && attempt.applied.some(({ admitsLoss }) => admitsLoss);
    return (
      isResolved(finding, start, attempt) &&
      causedFindings(finding, start, attempt).every(isAdmitted) &&
      attempt.applied[0]?.accepts?.(attempt.run) !== false
    );
  }

  /** The attempt with the fixes of as many remaining findings as can be resolved. */
  function continued(attempt: Attempt): Attempt | undefined {
    const next = rebuilds < MOST_REBUILDS ? remaining(attempt) : undefined;
    if (!next) return undefined;
    for (const candidate of next.candidates?.().slice(0, MOST_FOLLOWED) ?? []) {
      // Those after it are less likely to be what the user meant.
      if (!isHarmless(candidate, next, attempt.run.trace.input.files)) break;
      const further = apply(candidate, next, attempt);
      const last = further && (continued(further) ?? (isSound(further) ? further : undefined));
      if (last) return last;
    }
    return undefined;
  }

  const isOneOfSeveral = start.findings.some((other) => other !== finding && other.severity === 'error');
  const best: Attempt[] = [];
  const partial: Attempt[] = [];
  const unsound: Attempt[] = [];
  for (const candidate of finding.candidates?.() ?? []) {
    if (best.length >= MOST_OFFERED) break;
    const alone = apply(candidate, finding, start);
    if (!alone) continue;
    if (isSound(alone)) {
      const combined = continued(alone);
      if (!combined) best.push(alone);
      // The other errors are listed already, with fixes of their own.
      else if (isOneOfSeveral) best.push(alone, combined);
      else {
        best.push(combined);
        partial.push(alone);
      }
    } else if (alone.run.exit === 0 || remaining(alone)?.code !== finding.code) unsound.push(alone);
  }
  // A candidate that causes a finding is more often a wrong guess than half of a fix, so it is a last resort.
  if (best.every(({ applied }) => applied.some(isRemoval)))
    best.unshift(...unsound.flatMap((attempt) => continued(attempt) ?? []));
  const fixes = [...best, ...partial].map(({ applied }) => joined(applied));
  const distinct = fixes.filter((fix, index) => fixes.findIndex((other) => isSameChange(other, fix)) === index);
  return withLocalVersions(distinct.slice(0, MOST_OFFERED), run, rerun, (other) => findingsOf(other, rerun, onDefect));
}

function joined(applied: readonly Candidate[]): Fix {
  const titles = [...new Set(applied.map(({ title }) => title))].map((title, index) => {
    const times = applied.filter((other) => other.title === title).length;
    return `${index === 0 ? title : title.charAt(0).toLowerCase() + title.slice(1)}${times > 1 ? ` (${times} times)` : ''}`;
  });
  const type = applied.findLast((candidate) => candidate.type)?.type;
  const note = [...new Set(applied.flatMap((candidate) => candidate.note ?? []))].join(' ');
  return {
    title: titles.join(', then '),
    changes: Object.assign({}, ...applied.map(({ changes }) => changes)),
    ...(type && { type }),
    ...(note && { note }),
  };
}

function isSameChange(a: Fix, b: Fix): boolean {
  const paths = Object.keys({ ...a.changes, ...b.changes });
  return a.type === b.type && paths.every((path) => a.changes[path] === b.changes[path]);
}
