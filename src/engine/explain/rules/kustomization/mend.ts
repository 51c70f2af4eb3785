import type { Edit } from '../../../yaml/edit/index.ts';
import type { Edits } from '../../candidate.ts';
import type { Finding } from '../../finding.ts';

/** Ways to mend a mistake are kept as edits, so that those of several mistakes can be made together. */
export interface Mend {
  readonly title: string;
  readonly edits: readonly Edit[];
}

export interface Mistake extends Omit<Finding, 'severity' | 'candidates'> {
  readonly mends: () => readonly Mend[];
}

export function mend(title: string, ...edits: readonly Edits[]): Mend {
  return { title, edits: edits.flat() };
}
