import type { Edit } from '../../../yaml/edit/index.ts';
import type { Finding } from '../../finding.ts';
import type { Edits } from '../../proposal.ts';

/** Ways to mend a mistake are kept as edits, so that those of several mistakes can be made together. */
export interface Mend {
  readonly title: string;
  readonly edits: readonly Edit[];
}

export interface Mistake extends Omit<Finding, 'severity' | 'propose'> {
  readonly mends: () => readonly Mend[];
}

export function mend(title: string, ...edits: readonly Edits[]): Mend {
  return { title, edits: edits.flat() };
}
