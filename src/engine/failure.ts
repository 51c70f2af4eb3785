import type { ClusterFailure } from './cluster/kubectl/failures.ts';
import type { GitopsFailure } from './gitops/failures.ts';
import type { KubectlFailure } from './kubectl/failures.ts';
import type { KustomizeFailure } from './kustomize/messages.ts';
import type { Limit } from './limits.ts';
import type { JsonPatchFailure } from './patch/json-failures.ts';
import type { MergeFailure } from './patch/merge-failures.ts';
import type { ResourceFailure } from './resource/failures.ts';
import type { SchemaFailure } from './schema/failures.ts';
import type { YamlFailure } from './yaml/failures.ts';
import type { Span } from './yaml/node.ts';

/** Why a run stopped. `messages.ts` turns it into the real tool's message, and `explain/` into our own. */
export type Failure = SharedFailure | KubectlFailure | KustomizeFailure | GitopsFailure | ClusterFailure;

export type SharedFailure =
  | { kind: 'limit-exceeded'; at: Span; limit: Limit }
  | YamlFailure
  | ResourceFailure
  | SchemaFailure
  | JsonPatchFailure
  | MergeFailure;

export type FailureOf<Kind extends Failure['kind']> = Extract<Failure, { kind: Kind }>;

/** A table that gives the real tool's message for each kind of failure in a group. */
export type Messages<Family extends { kind: string; at: Span }> = {
  [Kind in Family['kind']]: (failure: Extract<Family, { kind: Kind }>) => string;
};

export function wordedBy<Family extends Failure>(messages: Messages<Family>, failure: Family): string {
  return (messages[failure.kind as Family['kind']] as (failure: Family) => string)(failure);
}

/** Adds context to an error message, as Go code does when it wraps an error. */
export type Wrapper = (message: string) => string;

/** The exception that carries a failure up to the top of the run. */
export class Stop extends Error {
  readonly failure: Failure;
  /** Innermost first. */
  readonly wrappers: readonly Wrapper[];

  constructor(failure: Failure, wrappers: readonly Wrapper[] = []) {
    super(failure.kind);
    this.failure = failure;
    this.wrappers = wrappers;
  }

  wrapped(wrapper: Wrapper): Stop {
    return new Stop(this.failure, [...this.wrappers, wrapper]);
  }
}

export function fail(failure: Failure): never {
  throw new Stop(failure);
}

/** Returns the value of `run`, or the Stop that it threw. */
export function attempt<T>(run: () => T): T | Stop {
  try {
    return run();
  } catch (error) {
    if (error instanceof Stop) return error;
    throw error;
  }
}

/** Calls `run`, and wraps the message of any failure. A string wrapper gives `wrapper: message`. */
export function within<T>(wrapper: Wrapper | string, run: () => T): T {
  const result = attempt(run);
  if (!(result instanceof Stop)) return result;
  throw result.wrapped(typeof wrapper === 'string' ? (message) => `${wrapper}: ${message}` : wrapper);
}
