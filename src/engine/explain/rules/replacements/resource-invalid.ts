// A resource in which a transformer cannot follow one of its own paths. The code's entry is in ../resources/.

import type { Node } from '../../../yaml/node.ts';
import { error, type Finding } from '../../finding.ts';
import { retype } from '../../repair/retype.ts';
import { headOf } from '../../shared/spans.ts';
import type { Step } from '../../shared/steps.ts';
import { code, nameOf, typeText } from '../../shared/wording.ts';

export function unwalkable(
  { path, resource, found }: { path: string; resource: Node; found: Node },
  expected: Node['kind'],
  wanted: string,
  step?: Step,
): Finding[] {
  return error('resource-invalid', {
    message: `${nameOf(resource)} has ${typeText(found)} where ${code(step?.action ?? 'kustomize')} expects ${wanted}`,
    at: headOf(found),
    label: `not ${wanted}`,
    why: `This step follows the path ${code(path)} in every resource of the kinds that it covers, whether or not it has anything to change there.`,
    candidates: () => retype(found, { kind: expected }),
  });
}
