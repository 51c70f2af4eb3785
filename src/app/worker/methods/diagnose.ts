import type { Diagnostic, Place, Result } from '../../../engine/api.ts';
import { memoize } from '../../../engine/exports/support.ts';
import type { Trace } from '../../../engine/exports/trace.ts';
import { stepsOf } from '../../../engine/exports/trace.ts';
import { placeOf } from '../../../engine/exports/yaml.ts';
import type { Context } from '../context.ts';

export interface MatchCount extends Place {
  readonly count: number;
}

export interface Diagnosis {
  readonly diagnostics: readonly Diagnostic[];
  /** How many of them, from the first, come with their fixes. `fixesOf` gives the others'. */
  readonly withFixes: number;
  readonly matches: readonly MatchCount[];
}

/** Each fix costs a rebuild, and the next keystroke should not wait behind them. */
const FIX_BUDGET_MS = 15;

export const diagnosticsOf = memoize((result: Result) => result.explain());

export function diagnose(context: Context): Diagnosis {
  const result = context.result();
  const deadline = performance.now() + FIX_BUDGET_MS;
  const isSmall = result.trace.filesRead.size < 20;
  let withFixes = 0;
  const diagnostics = diagnosticsOf(result).map((diagnostic) => {
    if (!isSmall || performance.now() > deadline) return withoutFixes(diagnostic);
    withFixes++;
    return { ...diagnostic };
  });
  return { diagnostics, withFixes, matches: matchCounts(result.trace) };
}

/** Copies by descriptor, since reading `fixes` is what works them out. */
function withoutFixes(diagnostic: Diagnostic): Diagnostic {
  const fixes = { value: [], enumerable: true };
  return Object.defineProperties({}, { ...Object.getOwnPropertyDescriptors(diagnostic), fixes }) as Diagnostic;
}

/** If a base is included twice, an entry's count adds up the matches of both copies. */
function matchCounts(trace: Trace): MatchCount[] {
  const counts = new Map<string, MatchCount>();
  for (const { step } of stepsOf(trace)) {
    const place = step.patch?.entry && placeOf(step.patch.entry);
    if (!place || !step.patch) continue;
    const key = `${place.line}:${place.file}`;
    counts.set(key, { ...place, count: (counts.get(key)?.count ?? 0) + step.patch.matched.length });
  }
  return [...counts.values()];
}
