import type { Section } from '../../entry.ts';
import type { Subject } from '../../finding.ts';
import { droppedText } from './dropped-text.ts';
import { pastedCharacters } from './pasted.ts';
import { REPEATED_KEY_FAILURES } from './repeated-key-failures.ts';
import { repeatedKeys } from './repeated-keys.ts';
import { SYNTAX_FAILURES } from './syntax/syntax.ts';
import { VALUE_FAILURES } from './values.ts';

export const YAML = {
  rules: [droppedText, pastedCharacters, repeatedKeys],
  failures: [SYNTAX_FAILURES, VALUE_FAILURES, REPEATED_KEY_FAILURES],
} satisfies Subject;

export const YAML_SECTION: Section = {
  title: 'YAML and text',
  entries: [],
};
