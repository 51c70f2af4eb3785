import type { Section } from '../../entry.ts';
import type { Subject } from '../../finding.ts';
import { misfits } from './misfits.ts';

export const FIELDS = {
  rules: [misfits],
  failures: [],
} satisfies Subject;

export const FIELDS_SECTION: Section = {
  title: 'Fields that Kubernetes does not take',
  entries: [],
};
