import type { Section } from '../../entry.ts';
import type { Subject } from '../../finding.ts';
import { deprecatedFields } from './deprecated.ts';
import { CHART_FAILURES } from './helm-charts.ts';
import { KUSTOMIZATION_FILE_FAILURES } from './kustomization-file.ts';
import { SETTING_FAILURES } from './settings.ts';
import { SHAPE_FAILURES } from './shape.ts';
import { versionNotes } from './versions.ts';

export const KUSTOMIZATION = {
  rules: [versionNotes, deprecatedFields],
  failures: [SHAPE_FAILURES, SETTING_FAILURES, KUSTOMIZATION_FILE_FAILURES, CHART_FAILURES],
} satisfies Subject;

export const KUSTOMIZATION_SECTION: Section = {
  title: 'Kustomizations',
  entries: [],
};
