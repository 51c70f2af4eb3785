import type { Section } from '../../entry.ts';
import { subject } from '../../subject.ts';
import { EXCLUSIVE_FIELDS_BOTH_SET } from './exclusive-fields-both-set.ts';
import { FIELD_IMMUTABLE } from './field-immutable.ts';
import { FIELD_INVALID } from './field-invalid/index.ts';
import { FIELD_MISPLACED, strayCustomFields, unknownFields } from './field-misplaced.ts';
import { FIELD_REQUIRED } from './field-required.ts';
import { FIELD_WRONG_TYPE, wrongTypes } from './field-wrong-type.ts';
import { checkingFields } from './printed.ts';
import { nonStrings, SCALAR_NOT_STRING } from './scalar-not-string.ts';

export const FIELDS = subject({
  rules: [checkingFields([unknownFields, wrongTypes, nonStrings]), strayCustomFields],
  failures: [],
});

export const FIELDS_SECTION: Section = {
  title: 'Fields that Kubernetes does not take',
  entries: [
    FIELD_MISPLACED,
    FIELD_WRONG_TYPE,
    SCALAR_NOT_STRING,
    EXCLUSIVE_FIELDS_BOTH_SET,
    FIELD_INVALID,
    FIELD_REQUIRED,
    FIELD_IMMUTABLE,
  ],
};
