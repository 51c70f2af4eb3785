import type { Section } from '../../entry.ts';
import { subject } from '../../subject.ts';
import { SOURCE_FAILURES, SOURCE_UNKNOWN } from './source-unknown.ts';
import { VIA_FAILURES, VIA_NOT_FOUND } from './via-not-found.ts';

export const GITOPS = subject({ rules: [], failures: [VIA_FAILURES, SOURCE_FAILURES] });

export const GITOPS_SECTION: Section = { title: 'Flux and Argo CD', entries: [VIA_NOT_FOUND, SOURCE_UNKNOWN] };
