import type { Section } from '../../entry.ts';
import type { Subject } from '../../finding.ts';
import { createParent } from './create-parent.ts';
import { jsonMisfires } from './misfires.ts';
import { OPERATION_FAILURES } from './operation-failures.ts';
import { addOverwrites } from './overwrites.ts';
import { POINTER_FAILURES } from './pointer-failures.ts';

export const JSON_PATCH = {
  rules: [createParent, addOverwrites, jsonMisfires],
  failures: [OPERATION_FAILURES, POINTER_FAILURES],
} satisfies Subject;

export const JSON_PATCH_SECTION: Section = {
  title: 'JSON patches',
  entries: [],
};
