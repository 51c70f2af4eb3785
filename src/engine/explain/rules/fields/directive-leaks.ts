// A directive outside a strategic merge patch. The code's entry is in ../merge/.

import type { Node, Scalar } from '../../../yaml/node.ts';
import { type Finding, warning } from '../../finding.ts';
import { removeKeys } from '../../repair/keys.ts';
import { patchWith } from '../../shared/patch-text.ts';
import type { Trace } from '../../shared/steps.ts';
import { code, nameOf } from '../../shared/wording.ts';

export function strayDirective(resource: Node, keys: readonly Scalar[], trace: Trace): Finding[] {
  const key = keys[0] as Scalar;
  if ((patchWith(trace, key)?.step.patch?.type ?? 'json') !== 'json') return [];
  return warning('directive-leaks', {
    message: `${code(key.text)} is printed as a field of ${nameOf(resource)}`,
    at: key,
    label: 'not in a strategic merge patch',
    why: 'Directives mean something only in a strategic merge patch. In a resource, or in the value of a JSON patch, they are ordinary fields.',
    candidates: () => removeKeys(keys),
  });
}
