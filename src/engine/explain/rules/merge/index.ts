import type { Section } from '../../entry.ts';
import type { Subject } from '../../finding.ts';
import { MERGE_FAILURES } from './failures.ts';
import { KUBECTL_MERGE_FAILURES } from './kubectl-failures.ts';
import { mergeFaults } from './merge-faults.ts';

export const MERGE = {
  rules: [mergeFaults],
  failures: [MERGE_FAILURES, KUBECTL_MERGE_FAILURES],
} satisfies Subject;

export const MERGE_SECTION: Section = {
  title: 'Strategic merge patches and merge patches',
  entries: [],
};
