import type { FailureRule, Rule } from './finding.ts';

/** What one folder of `rules/` registers. Its type lists the kinds of failure that it explains. */
export interface Subject<Kind extends PropertyKey> {
  readonly rules: readonly Rule[];
  readonly failures: Record<Kind, FailureRule>;
}

export type KeysOf<Table> = Table extends unknown ? keyof Table : never;

/** Each of `failures` is a table of rules by kind of failure. */
export function subject<Tables extends readonly object[]>(parts: {
  rules: readonly Rule[];
  failures: Tables;
}): Subject<KeysOf<Tables[number]> & string> {
  return { rules: parts.rules, failures: Object.assign({}, ...parts.failures) };
}
