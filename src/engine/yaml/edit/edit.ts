import type { Node, Scalar, Span } from '../node.ts';
import type { Value } from './render.ts';

/** One change to a source. It is turned into text later, together with the other edits to the same source. */
export type Edit =
  | { readonly kind: 'replace'; readonly at: Node; readonly value: Value }
  | { readonly kind: 'text'; readonly at: Scalar; readonly splice: Splice }
  | { readonly kind: 'raw'; readonly at: Span; readonly text: string }
  | { readonly kind: 'remove'; readonly at: Node; readonly withComments?: boolean }
  | Insertion
  | { readonly kind: 'document'; readonly at: Span; readonly value: Value };

export interface Insertion {
  readonly kind: 'insert';
  readonly at: Node;
  /** Where to insert: before this list index or map key, or at the end if undefined. */
  readonly before: number | Scalar | undefined;
  readonly key?: string;
  readonly value: Value;
}

export interface Splice {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** Insertions at one offset keep their order. A splice inside text that another splice replaces is ignored. */
export function applySplices(text: string, splices: readonly Splice[]): string {
  const reach = ({ start, end }: Splice): number => (start === end ? text.length + 1 : end);
  let result = '';
  let position = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start || reach(b) - reach(a))) {
    if (splice.start >= position) result += text.slice(position, splice.start) + splice.text;
    position = Math.max(position, splice.end);
  }
  return result + text.slice(position);
}
