import type { Edit } from '../../yaml/edit/index.ts';
import { candidate, type Edits } from '../candidate.ts';
import type { Candidate } from '../finding.ts';

/** A candidate that is still a list of edits, so that several can be made as one. */
export interface Rewrite extends Pick<Candidate, 'title' | 'note' | 'admitsLoss'> {
  readonly edits: readonly Edit[];
}

export function rewrite(title: string, ...edits: readonly Edits[]): Rewrite {
  return { title, edits: edits.flat() };
}

export function candidatesOf(rewrites: readonly Rewrite[]): Candidate[] {
  return rewrites.map(({ edits, ...details }) => ({ ...candidate(details.title, edits), ...details }));
}
