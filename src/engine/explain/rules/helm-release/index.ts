import type { Section } from '../../entry.ts';
import { subject } from '../../subject.ts';
import { POST_RENDERERS_NOT_RUN, postRenderers } from './post-renderers-not-run.ts';

export const HELM_RELEASE = subject({ rules: [postRenderers], failures: [] });

export const HELM_RELEASE_SECTION: Section = { title: "Flux's HelmRelease", entries: [POST_RENDERERS_NOT_RUN] };
