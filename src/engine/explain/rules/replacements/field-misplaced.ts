// A replacement that creates a label or an annotation whose key has dots in it.

import { type Finding, warning } from '../../finding.ts';
import { replacementAt } from '../../shared/replacement-steps.ts';
import { finishedSteps, type Trace } from '../../shared/steps.ts';
import { code } from '../../shared/wording.ts';
import { rewritingPath, withKeyWhole } from './field-paths.ts';

export function splitKeys(trace: Trace): Finding[] {
  return finishedSteps(trace, 'replacements').flatMap(({ step }) => {
    const targets = step.changes.length > 0 ? (replacementAt(step)?.targets ?? []) : [];
    const paths = targets.flatMap((target) => (target?.options?.create ? target.fieldPaths : []));
    return paths.flatMap((path): Finding[] => {
      const meant = withKeyWhole(path.text);
      if (!meant) return [];
      return warning('field-misplaced', {
        message: `This path cuts the key ${code(meant.key)} at its dots, so that key is not set`,
        at: path,
        label: 'creates a map inside a map',
        why: 'Each dot starts a step of a field path. A key with dots in it goes in brackets.',
        candidates: () => rewritingPath(path, [meant.path]),
      });
    });
  });
}
