import type { Section } from '../../entry.ts';
import type { Subject } from '../../finding.ts';
import { envFiles, envFilesAsFiles } from './env-files.ts';
import { GENERATOR_FAILURES } from './failures.ts';
import { HASH_SUFFIX_MISSING, missingHashes } from './hash-suffix-missing.ts';
import { generatorMerges } from './merge.ts';

export const GENERATORS = {
  rules: [generatorMerges, missingHashes, envFiles, envFilesAsFiles],
  failures: [GENERATOR_FAILURES],
} satisfies Subject;

export const GENERATORS_SECTION: Section = {
  title: 'Generators',
  entries: [HASH_SUFFIX_MISSING],
};
