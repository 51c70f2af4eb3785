import type { Section } from '../../entry.ts';
import type { Subject } from '../../finding.ts';
import { REPLACEMENT_FAILURES } from './failures.ts';
import { looseSelectors } from './loose-selector.ts';
import { outdatedCopies } from './outdated-copies.ts';
import { splitKeys } from './split-keys.ts';
import { unfilledVars } from './unfilled-vars.ts';
import { VAR_FAILURES } from './vars.ts';

export const REPLACEMENTS = {
  rules: [splitKeys, looseSelectors, outdatedCopies, unfilledVars],
  failures: [REPLACEMENT_FAILURES, VAR_FAILURES],
} satisfies Subject;

export const REPLACEMENTS_SECTION: Section = {
  title: 'Replacements and vars',
  entries: [],
};
