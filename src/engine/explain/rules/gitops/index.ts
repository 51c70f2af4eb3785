import type { Section } from '../../entry.ts';
import { subject } from '../../subject.ts';
import { IMAGE_ENTRY_REPLACED, replacedImageEntries } from './image-entry-replaced.ts';
import { SOURCE_FAILURES, SOURCE_UNKNOWN } from './source-unknown.ts';
import { STRAY_FAILURES, STRAY_YAML } from './stray-yaml.ts';
import { VARIABLE_NOT_SUBSTITUTED } from './variable-not-substituted.ts';
import { VIA_FAILURES, VIA_NOT_FOUND } from './via-not-found.ts';

export const GITOPS = subject({
  rules: [replacedImageEntries],
  failures: [VIA_FAILURES, SOURCE_FAILURES, STRAY_FAILURES],
});

export const GITOPS_SECTION: Section = {
  title: 'Flux and Argo CD',
  entries: [STRAY_YAML, IMAGE_ENTRY_REPLACED, VARIABLE_NOT_SUBSTITUTED, VIA_NOT_FOUND, SOURCE_UNKNOWN],
};
