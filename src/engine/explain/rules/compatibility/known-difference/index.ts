// Inputs on which Patchlab is known not to do what the real tool does.

import { building, configMap, type Entry } from '../../../entry.ts';
import { type Finding, warning } from '../../../finding.ts';
import type { Trace } from '../../../shared/steps.ts';
import { IN_CONFIG_FILES } from './config-files.ts';
import { IN_KUBECTL } from './kubectl.ts';
import { IN_RESOURCES } from './resources.ts';

export const KNOWN_DIFFERENCE: Entry = {
  code: 'known-difference',
  title: 'The real tool gives another result here',
  explanation:
    'On a few rare inputs Patchlab is known to differ from the real tool. The diagnostic says what the real tool does. Check that build with the real tool, or change the input as the diagnostic advises.',
  example: () => building('', { 'app.yaml': configMap('settings', '  !custom mode: live\n') }),
};

export function knownDifferences(trace: Trace): Finding[] {
  const differences = trace.tool === 'kubectl' ? IN_KUBECTL : [...IN_RESOURCES, ...IN_CONFIG_FILES];
  return differences.flatMap(({ real, why, find }) =>
    find(trace).flatMap((at) =>
      warning('known-difference', {
        message: `Unlike Patchlab, ${trace.tool} ${real}`,
        at,
        label: `${trace.tool} differs here`,
        why,
      }),
    ),
  );
}
