import type { Section } from '../../entry.ts';
import type { Subject } from '../../finding.ts';
import { changedSelectors, lostPods } from './changed-selectors.ts';
import { namespacedClusterKinds } from './cluster-scope.ts';
import { TRANSFORMER_FAILURES } from './failures.ts';
import { images } from './images.ts';
import { staleReferences } from './stale-references.ts';
import { movedSubjects, strandedSubjects } from './subjects.ts';

export const TRANSFORMERS = {
  rules: [images, staleReferences, strandedSubjects, movedSubjects, changedSelectors, lostPods, namespacedClusterKinds],
  failures: [TRANSFORMER_FAILURES],
} satisfies Subject;

export const TRANSFORMERS_SECTION: Section = {
  title: 'Images, names and labels',
  entries: [],
};
