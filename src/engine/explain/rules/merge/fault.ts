import type { PatchType } from '../../../api.ts';
import type { ListMerge } from '../../../patch/records.ts';
import type { Resource } from '../../../resource/resource.ts';
import type { Layer, PatchRun, Tool, Trace } from '../../../trace/trace.ts';
import type { MapNode, Span } from '../../../yaml/node.ts';
import type { Finding } from '../../finding.ts';

/** One document merged into one resource. */
export interface Merge {
  readonly tool: Tool;
  readonly type: PatchType;
  readonly document: MapNode;
  readonly resource: Resource;
  readonly after: MapNode;
  readonly lists: readonly ListMerge[];
}

/** Where in a run a fault was found. */
export interface FaultContext {
  readonly trace: Trace;
  readonly layer: Layer;
  readonly run: PatchRun;
  /** Every merge of the document at fault. */
  readonly merges: readonly Merge[];
  /** The merges that have the fault. */
  readonly hits: readonly Merge[];
}

export type Explanation = Omit<Finding, 'code' | 'at'> & { readonly at?: Span };

/**
 * What a check sees in one merge. That is remembered from one run to the next, so whatever depends on the rest of the
 * run waits for `explain`, which may also drop the fault. Faults of one code at one place are told once.
 */
export interface Fault {
  readonly code: string;
  readonly at: Span;
  explain(context: FaultContext): Explanation | undefined;
}
