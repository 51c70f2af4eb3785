import type { Rule } from './finding.ts';
import { envFiles, envFilesAsFiles } from './rules/generators/env-files.ts';
import { missingHashes } from './rules/generators/hash-suffix.ts';
import { generatorMerges } from './rules/generators/merge.ts';
import { deprecatedFields } from './rules/kustomization/deprecated.ts';
import { versionNotes } from './rules/kustomization/versions.ts';
import { looseSelectors } from './rules/replacements/loose-selector.ts';
import { outdatedCopies } from './rules/replacements/outdated-copies.ts';
import { splitKeys } from './rules/replacements/split-keys.ts';
import { unfilledVars } from './rules/replacements/unfilled-vars.ts';
import { overmatchedTargets } from './rules/targets/overmatched.ts';
import { overruledPatches } from './rules/targets/overruled.ts';
import { unmatchedSelects, unmatchedTargets } from './rules/targets/unmatched.ts';
import { changedSelectors, lostPods } from './rules/transformers/changed-selectors.ts';
import { namespacedClusterKinds } from './rules/transformers/cluster-scope.ts';
import { images } from './rules/transformers/images.ts';
import { staleReferences } from './rules/transformers/stale-references.ts';
import { movedSubjects, strandedSubjects } from './rules/transformers/subjects.ts';
import { droppedText } from './rules/yaml/dropped-text.ts';
import { pastedCharacters } from './rules/yaml/pasted.ts';
import { repeatedKeys } from './rules/yaml/repeated-keys.ts';

/** Text that was misread, or a patch that went to the wrong resources, is often the cause of what other rules find. */
export const MISREADINGS: readonly Rule[] = [
  droppedText,
  pastedCharacters,
  repeatedKeys,
  unmatchedTargets,
  overmatchedTargets,
  splitKeys,
];

export const BUILD_SURPRISES: readonly Rule[] = [
  unmatchedSelects,
  looseSelectors,
  images,
  staleReferences,
  strandedSubjects,
  movedSubjects,
  overruledPatches,
  outdatedCopies,
  unfilledVars,
  generatorMerges,
  missingHashes,
  envFiles,
  envFilesAsFiles,
  changedSelectors,
  lostPods,
  namespacedClusterKinds,
  versionNotes,
  deprecatedFields,
];
