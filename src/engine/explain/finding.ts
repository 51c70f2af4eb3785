import type { Diagnostic, Fix, Severity } from '../api.ts';
import type { Failure } from '../failure.ts';
import type { Run, Runner, Trace } from '../trace/trace.ts';
import type { Span } from '../yaml/node.ts';

/** Some text, and a few words to show beside it. */
export interface Mark {
  readonly at: Span;
  readonly label: string;
}

/** A diagnostic as a rule states it: with spans for positions, and fixes that are not yet checked. */
export interface Finding {
  readonly code: string;
  readonly severity: Severity;
  readonly message: string;
  readonly at: Span;
  readonly label: string;
  readonly why: string;
  readonly related?: readonly Mark[];
  readonly notes?: readonly string[];
  /** An error gets the run's own stderr unless it says otherwise. */
  readonly toolMessage?: string;
  readonly standIn?: Diagnostic['standIn'];
  readonly asks?: Diagnostic['asks'];
  /** The text that causes it, where that is more than `at`: a whole operation, say. `causes.ts` compares these. */
  readonly cause?: Span;
  /** Tells apart findings of one code that mark the same text: a resource's lineage, or a field's path. */
  readonly about?: string | number;
  /** Best first. Called only when somebody asks for the fixes. */
  readonly candidates?: () => readonly Candidate[];
}

export interface Candidate extends Fix {
  /** What the rebuilt run must also satisfy, beyond being rid of the problem. */
  readonly accepts?: (fixed: Run) => boolean;
  /** Its `note` says what may be lost, so a warning about that does not rule it out. */
  readonly admitsLoss?: boolean;
  /** It may well not be what was meant, so it is never applied as part of another finding's fix. */
  readonly isDoubtful?: boolean;
}

export interface RuleContext extends Run {
  /** For trying an idea, as in "what would stock kustomize print?". It costs a rebuild, so be sparing. */
  readonly rerun: Runner;
}

/** Looks at a whole run, failed or not, for one kind of finding. */
export type Rule = (trace: Trace, context: RuleContext) => readonly Finding[];

/** Our own words for each kind of failure in a family. Independent mistakes that are known together are a finding each. */
export type FailureRules<Family extends Failure> = {
  [Kind in Family['kind']]: (
    failure: Family & { kind: Kind },
    trace: Trace,
    context: RuleContext,
  ) => readonly Finding[];
};

type Details = Omit<Finding, 'code' | 'severity'>;

export function error(kind: string, details: Details): Finding[] {
  return [{ code: kind, severity: 'error', ...details }];
}

/** A warning, or with `isNote` a note. */
export function warning<Given extends Details>(kind: string, details: Given & { isNote?: boolean }): Finding[] {
  return [{ code: kind, severity: details.isNote ? 'note' : 'warning', ...details }];
}

/** A note for the last finding that is listed, where others of its kind are not. */
export function withRest(findings: readonly Finding[], unlisted: number): Finding[] {
  const last = findings.at(-1);
  if (!last || unlisted <= 0) return [...findings];
  return findings.with(-1, { ...last, notes: [...(last.notes ?? []), `Not listed: ${unlisted} more of this kind.`] });
}
