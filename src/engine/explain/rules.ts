import { BUILD_SURPRISES, MISREADINGS } from './build-rules.ts';
import { failure } from './failure-rules.ts';
import type { Rule } from './finding.ts';
import { misfits } from './rules/fields/index.ts';
import { standIns } from './rules/files/stand-ins.ts';
import { createParent } from './rules/json-patch/create-parent.ts';
import { jsonMisfires } from './rules/json-patch/misfires.ts';
import { addOverwrites } from './rules/json-patch/overwrites.ts';
import { mergeFaults } from './rules/merge/index.ts';

/** Among findings of one severity, those of an earlier rule come first. */
export const RULES: readonly Rule[] = [
  failure,
  ...MISREADINGS,
  createParent,
  addOverwrites,
  jsonMisfires,
  mergeFaults,
  misfits,
  ...BUILD_SURPRISES,
  standIns,
];
