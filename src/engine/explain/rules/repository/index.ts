// These hold only of what is finally deployed, which takes all builds to know, so `repository-rules.ts` runs them and no subject does.
import type { Section } from '../../entry.ts';
import { ENV_REFERENCE_UNSET } from './env-reference-unset.ts';
import { PATCH_CHANGES_NOTHING } from './patch-changes-nothing.ts';
import { PATCH_NOT_LISTED } from './patch-not-listed.ts';

export const REPOSITORY_SECTION: Section = {
  title: 'The whole repository',
  entries: [PATCH_NOT_LISTED, PATCH_CHANGES_NOTHING, ENV_REFERENCE_UNSET],
};
