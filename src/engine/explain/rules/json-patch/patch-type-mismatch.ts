// A JSON patch that is not a list. The code's entries are in `merge/`.

import type { FailureOf } from '../../../failure.ts';
import { typeText } from '../../../words.ts';
import { wrapInList } from '../../../yaml/edit/index.ts';
import { get } from '../../../yaml/node.ts';
import { applyingAs, candidate } from '../../candidate.ts';
import { error, type FailureRules } from '../../finding.ts';
import { FORM } from './json-bad-operation.ts';

export const NOT_LIST_FAILURES: FailureRules<FailureOf<'json-patch-not-list'>> = {
  'json-patch-not-list'({ at, found }, { tool }) {
    const isOperation = get(found, 'op') !== undefined;
    const otherTypes = tool === 'kubectl' ? [applyingAs('strategic'), applyingAs('merge')] : [];
    return error('patch-type-mismatch', {
      message: isOperation
        ? 'This is one operation, with no list around it'
        : `This patch is ${typeText(found)}, but it is applied as a JSON patch`,
      at: found.kind === 'map' ? (found.keys[0] ?? at) : at,
      label: 'not a list',
      why: FORM,
      candidates: () => (isOperation ? [candidate('Put the operation in a list', wrapInList(found))] : otherTypes),
    });
  },
};
