// A merge patch that is not a map, and so takes the place of the resource. The code's entry is in ../merge/.

import { get, itemsOf, type Node } from '../../../yaml/node.ts';
import { error, type Finding } from '../../finding.ts';
import { retype } from '../../repair/retype.ts';
import { applyingAs } from '../../shared/edits.ts';
import { headOf } from '../../shared/spans.ts';
import { typeText } from '../../shared/wording.ts';

export function replacesResource(patch: Node): Finding[] {
  const isJsonPatch = get(itemsOf(patch)[0], 'op') !== undefined;
  return error('patch-type-mismatch', {
    message: isJsonPatch
      ? 'This is a JSON patch, but it is applied as a merge patch'
      : `This patch replaces the whole resource with ${typeText(patch)}`,
    at: headOf(patch),
    label: 'not a map',
    why: 'A merge patch is a map in the shape of the resource. Anything else takes the place of the whole resource.',
    candidates: () => (isJsonPatch ? applyingAs('json') : patch.kind === 'list' && retype(patch, { kind: 'map' })),
  });
}
