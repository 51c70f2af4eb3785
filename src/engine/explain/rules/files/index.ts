import type { Section } from '../../entry.ts';
import type { Subject } from '../../finding.ts';
import { DUPLICATE_FAILURES } from './duplicates.ts';
import { FILE_FAILURES } from './files.ts';
import { LAYER_FAILURES } from './layers.ts';
import { LIMIT_FAILURES } from './limits.ts';
import { standIns } from './stand-ins.ts';

export const FILES = {
  rules: [standIns],
  failures: [FILE_FAILURES, LAYER_FAILURES, DUPLICATE_FAILURES, LIMIT_FAILURES],
} satisfies Subject;

export const FILES_SECTION: Section = {
  title: 'Files and folders',
  entries: [],
};
