import type { Section } from '../../entry.ts';
import { subject } from '../../subject.ts';
import { EMPTIED_FAILURES, EMPTIED_UNDER_COMMENT } from './emptied-under-comment.ts';
import { KNOWN_DIFFERENCE, knownDifferences } from './known-difference/index.ts';

export const COMPATIBILITY = subject({
  rules: [knownDifferences],
  failures: [EMPTIED_FAILURES],
});

export const COMPATIBILITY_SECTION: Section = {
  title: "The real tools' oddities",
  entries: [EMPTIED_UNDER_COMMENT, KNOWN_DIFFERENCE],
};
