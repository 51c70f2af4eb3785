import type { Span } from '../../../../yaml/node.ts';
import type { Trace } from '../../../shared/steps.ts';

/** One row of "Known differences" in docs/compatibility.md. */
export interface Difference {
  /** What the real tool does, after its name. */
  readonly real: string;
  /** What Patchlab does instead, and how to avoid the case. */
  readonly why: string;
  /** Where a run meets it. */
  find(trace: Trace): readonly Span[];
}
