// Only a check of all builds can judge these, so `repository-rules.ts` runs them and no subject does.
import type { Section } from '../../entry.ts';
import { PATCH_CHANGES_NOTHING } from './patch-changes-nothing.ts';
import { PATCH_NOT_LISTED } from './patch-not-listed.ts';

export const REPOSITORY_SECTION: Section = {
  title: 'The whole repository',
  entries: [PATCH_NOT_LISTED, PATCH_CHANGES_NOTHING],
};
