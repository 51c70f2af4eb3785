// One change as several kinds of patch.
export { type Contrast, contrast } from '../compare/contrast.ts';
export { movesOf } from '../compare/moves.ts';
export { type Behaviour, type ReferenceEntry, searchReference } from '../compare/reference.ts';
export { type Translation, translate } from '../compare/translate.ts';
export {
  type CompareInput,
  isTrial,
  runTrial,
  runTrials,
  type Skipped,
  type Trial,
  trialInput,
} from '../compare/trial.ts';
export type { Verdict, VerdictKind } from '../compare/verdict.ts';
export { type WhatIfRow, whatIf } from '../compare/what-if.ts';
