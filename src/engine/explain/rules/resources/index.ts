import type { Section } from '../../entry.ts';
import type { Subject } from '../../finding.ts';
import { COLLECTION_FAILURES } from './collections.ts';
import { IDENTITY_FAILURES } from './identity.ts';
import { KUBECTL_FAILURES } from './kubectl.ts';

export const RESOURCES = {
  rules: [],
  failures: [IDENTITY_FAILURES, KUBECTL_FAILURES, COLLECTION_FAILURES],
} satisfies Subject;

export const RESOURCES_SECTION: Section = {
  title: 'Resources',
  entries: [],
};
