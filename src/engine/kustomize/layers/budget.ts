// The limits that the layers of a build use up together.
import { fail } from '../../failure.ts';
import { LIMITS } from '../../limits.ts';
import type { Span } from '../../yaml/node.ts';

const SHARED = ['resources', 'layers', 'totalBytes', 'traceBytes'] as const;

type Shared = (typeof SHARED)[number];

/** How much has been used of the limits of these names. */
export type Spent = Record<Shared, number>;

export function nothingSpent(): Spent {
  return { resources: 0, layers: 0, totalBytes: 0, traceBytes: 0 };
}

export function spend(spent: Spent, limit: Shared, amount: number, at: Span): void {
  spent[limit] += amount;
  if (spent[limit] > LIMITS[limit]) fail({ kind: 'limit-exceeded', at, limit });
}

export function spentSince(before: Spent, now: Spent): Spent {
  const since = { ...now };
  for (const limit of SHARED) since[limit] -= before[limit];
  return since;
}

export function canAfford(spent: Spent, more: Spent): boolean {
  return SHARED.every((limit) => spent[limit] + more[limit] <= LIMITS[limit]);
}

export function spendAll(spent: Spent, more: Spent): void {
  for (const limit of SHARED) spent[limit] += more[limit];
}
