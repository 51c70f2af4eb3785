// Counts what a build uses of the limits that all its layers share.
import { fail } from '../../failure.ts';
import { LIMITS } from '../../limits.ts';
import type { Span } from '../../yaml/node.ts';

const SHARED = ['resources', 'layers', 'totalBytes', 'traceBytes'] as const;

type Shared = (typeof SHARED)[number];

/** The amount used so far of each limit. */
export type Usage = Record<Shared, number>;

export function noUsage(): Usage {
  return { resources: 0, layers: 0, totalBytes: 0, traceBytes: 0 };
}

export function addUsage(usage: Usage, limit: Shared, amount: number, at: Span): void {
  usage[limit] += amount;
  if (usage[limit] > LIMITS[limit]) fail({ kind: 'limit-exceeded', at, limit });
}

export function usageSince(before: Usage, now: Usage): Usage {
  const since = { ...now };
  for (const limit of SHARED) since[limit] -= before[limit];
  return since;
}

export function fitsLimits(usage: Usage, more: Usage): boolean {
  return SHARED.every((limit) => usage[limit] + more[limit] <= LIMITS[limit]);
}

export function addAllUsage(usage: Usage, more: Usage): void {
  for (const limit of SHARED) usage[limit] += more[limit];
}
