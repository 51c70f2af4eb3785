import type { Section } from '../../entry.ts';
import { subject } from '../../subject.ts';
import { EXCLUSIVE_FIELDS_BOTH_SET, exclusiveFields } from './exclusive-fields-both-set.ts';
import { FIELD_MISPLACED, strayCustomFields, unknownFields } from './field-misplaced.ts';
import { FIELD_WRONG_TYPE, unencodedSecrets, wrongTypes } from './field-wrong-type.ts';
import { checkingFields } from './printed.ts';
import { nonStrings, SCALAR_NOT_STRING } from './scalar-not-string.ts';

export const FIELDS = subject({
  rules: [
    checkingFields([unknownFields, wrongTypes, nonStrings, unencodedSecrets, exclusiveFields]),
    strayCustomFields,
  ],
  failures: [],
});

export const FIELDS_SECTION: Section = {
  title: 'Fields that Kubernetes does not take',
  entries: [FIELD_MISPLACED, FIELD_WRONG_TYPE, SCALAR_NOT_STRING, EXCLUSIVE_FIELDS_BOTH_SET],
};
