import type { Section } from '../../entry.ts';
import { subject } from '../../subject.ts';
import { COMMAND_FAILED, COMMAND_FAILURES } from './command-failed.ts';

export const CLUSTER = subject({ rules: [], failures: [COMMAND_FAILURES] });

export const CLUSTER_SECTION: Section = { title: 'kubectl on a cluster', entries: [COMMAND_FAILED] };
