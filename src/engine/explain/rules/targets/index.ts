import type { Section } from '../../entry.ts';
import type { Subject } from '../../finding.ts';
import { NO_MATCH_FAILURES } from './no-match.ts';
import { overmatchedTargets } from './overmatched.ts';
import { overruledPatches } from './overruled.ts';
import { PATCH_ENTRY_FAILURES } from './patch-entries.ts';
import { SELECTOR_FAILURES } from './selectors.ts';
import { unmatchedSelects, unmatchedTargets } from './unmatched.ts';

export const TARGETS = {
  rules: [unmatchedTargets, overmatchedTargets, unmatchedSelects, overruledPatches],
  failures: [PATCH_ENTRY_FAILURES, NO_MATCH_FAILURES, SELECTOR_FAILURES],
} satisfies Subject;

export const TARGETS_SECTION: Section = {
  title: 'Finding the resource',
  entries: [],
};
