import type { PatchType } from '../api.ts';
import { changesOf, type Edit } from '../yaml/edit/index.ts';
import type { Candidate } from './finding.ts';

export type Edits = Edit | readonly Edit[];

export function candidate(title: string, ...edits: readonly Edits[]): Candidate {
  return { title, changes: changesOf(edits) };
}

/** Leaves the texts alone, and switches kubectl's `--type`. */
export function applyingAs(type: PatchType): Candidate {
  return { title: `Apply it with \`--type ${type}\``, changes: {}, type };
}
