// One change as several kinds of patch.
export { compareResults, type ResultComparison } from '../compare/compare-results.ts';
export { mechanismAt, mechanismsOf } from '../compare/mechanisms.ts';
export { type Behaviour, type ReferenceEntry, searchReference } from '../compare/reference.ts';
export {
  type ComparedPatch,
  type CompareInput,
  runPatch,
  runPatches,
  type Skipped,
  toolInputFor,
  wasRun,
} from '../compare/run-patches.ts';
export { type Translation, translate } from '../compare/translate.ts';
export type { Verdict, VerdictKind } from '../compare/verdict.ts';
export { WAYS, type Way } from '../compare/ways.ts';
export { type WhatIfRow, whatIf } from '../compare/what-if.ts';
