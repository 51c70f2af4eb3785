import type { Section } from '../../entry.ts';
import { subject } from '../../subject.ts';
import { droppedObjects, FLUX_BUILD_DIFFERS, ignoredFiles, undecryptedSecrets } from './flux-build-differs.ts';
import { FLUX_FIELD_INVALID, invalidFields, miscasedFields, unknownSourceKinds } from './flux-field-invalid.ts';
import { FLUX_HELM_DISABLED, HELM_FAILURES } from './flux-helm-disabled.ts';
import { droppedFields } from './generated.ts';
import { NAMESPACE_RENAMED, renamedNamespaces } from './namespace-renamed.ts';
import { OUTPUT_FAILURES } from './output-failures.ts';
import { PATH_FAILURES, skippedComponents } from './paths.ts';
import { ABSENT_SOURCE_FAILURES, missingSources, SUBSTITUTE_FROM_MISSING } from './substitute-from-missing.ts';
import { misspeltSwitches, unfilledVariables } from './unfilled.ts';
import { BROKEN_YAML_FAILURES, commentedValues, VARIABLE_BREAKS_YAML } from './variable-breaks-yaml.ts';
import { retypedValues, VARIABLE_CHANGES_TYPE } from './variable-changes-type.ts';
import { lostNewlines, VARIABLE_NEWLINES_LOST } from './variable-newlines-lost.ts';
import { VARIABLE_SYNTAX, VARIABLE_SYNTAX_FAILURES } from './variable-syntax.ts';
import { unknownVariables, VARIABLE_UNKNOWN } from './variable-unknown.ts';
import { unsetVariables, VARIABLE_UNSET } from './variable-unset.ts';

export const FLUX = subject({
  rules: [
    missingSources,
    unknownSourceKinds,
    misspeltSwitches,
    unsetVariables,
    retypedValues,
    unfilledVariables,
    commentedValues,
    lostNewlines,
    invalidFields,
    miscasedFields,
    droppedFields,
    skippedComponents,
    renamedNamespaces,
    droppedObjects,
    undecryptedSecrets,
    ignoredFiles,
    unknownVariables,
  ],
  failures: [
    PATH_FAILURES,
    VARIABLE_SYNTAX_FAILURES,
    BROKEN_YAML_FAILURES,
    OUTPUT_FAILURES,
    HELM_FAILURES,
    ABSENT_SOURCE_FAILURES,
  ],
});

export const FLUX_SECTION: Section = {
  title: 'Flux',
  entries: [
    VARIABLE_UNSET,
    VARIABLE_CHANGES_TYPE,
    VARIABLE_BREAKS_YAML,
    VARIABLE_SYNTAX,
    VARIABLE_NEWLINES_LOST,
    VARIABLE_UNKNOWN,
    SUBSTITUTE_FROM_MISSING,
    FLUX_FIELD_INVALID,
    NAMESPACE_RENAMED,
    FLUX_HELM_DISABLED,
    FLUX_BUILD_DIFFERS,
  ],
};
