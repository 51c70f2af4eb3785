import type { Section } from '../../entry.ts';
import { subject } from '../../subject.ts';
import { ALREADY_SET_FAILURES, ARGOCD_ALREADY_SET } from './argocd-already-set.ts';
import { ARGOCD_DESTINATION_IGNORED, ignoredDestination } from './argocd-destination-ignored.ts';
import { ARGOCD_FILES_MISSED, missedFiles, unmatchedFolders } from './argocd-files-missed.ts';
import { ARGOCD_IMAGE_RUNS_EARLY, clashingOverrides } from './argocd-image-runs-early.ts';
import { ARGOCD_KUSTOMIZATION_NOT_BUILT, unbuiltKustomizations } from './argocd-kustomization-not-built.ts';
import { ARGOCD_MANIFEST_LOST, lostManifests } from './argocd-manifest-lost.ts';
import { ARGOCD_NOT_EXPANDED, NOT_EXPANDED_FAILURES } from './argocd-not-expanded.ts';
import { ARGOCD_OPTION_IGNORED, ignoredOptions } from './argocd-option-ignored.ts';
import { ARGOCD_OPTION_INVALID, OPTION_FAILURES, tagsAsNames } from './argocd-option-invalid.ts';
import { ARGOCD_RESOURCE_REPEATED, repeatedResources } from './argocd-resource-repeated.ts';
import { ARGOCD_SOURCE_INVALID, SOURCE_FAILURES } from './argocd-source-invalid.ts';
import { ARGOCD_TEMPLATE_INVALID, TEMPLATE_FAILURES, unfilledParameters } from './argocd-template-invalid.ts';
import { ARGOCD_VARIABLE_NOT_FILLED, unfilledVariables } from './argocd-variable-not-filled.ts';
import { applicationFields, FIELD_FAILURES } from './fields.ts';
import { ARGOCD_STRAY_FILE, STRAY_FILE_FAILURES } from './stray-yaml.ts';

export const ARGOCD = subject({
  rules: [
    applicationFields,
    unbuiltKustomizations,
    lostManifests,
    missedFiles,
    ignoredOptions,
    tagsAsNames,
    unmatchedFolders,
    clashingOverrides,
    unfilledVariables,
    unfilledParameters,
    ignoredDestination,
    repeatedResources,
  ],
  failures: [
    SOURCE_FAILURES,
    OPTION_FAILURES,
    ALREADY_SET_FAILURES,
    STRAY_FILE_FAILURES,
    FIELD_FAILURES,
    TEMPLATE_FAILURES,
    NOT_EXPANDED_FAILURES,
  ],
});

export const ARGOCD_SECTION: Section = {
  title: 'Argo CD',
  entries: [
    ARGOCD_SOURCE_INVALID,
    ARGOCD_OPTION_INVALID,
    ARGOCD_OPTION_IGNORED,
    ARGOCD_ALREADY_SET,
    ARGOCD_IMAGE_RUNS_EARLY,
    ARGOCD_VARIABLE_NOT_FILLED,
    ARGOCD_DESTINATION_IGNORED,
    ARGOCD_FILES_MISSED,
    ARGOCD_STRAY_FILE,
    ARGOCD_MANIFEST_LOST,
    ARGOCD_KUSTOMIZATION_NOT_BUILT,
    ARGOCD_RESOURCE_REPEATED,
    ARGOCD_TEMPLATE_INVALID,
    ARGOCD_NOT_EXPANDED,
  ],
};
