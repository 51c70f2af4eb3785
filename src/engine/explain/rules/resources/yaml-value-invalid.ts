// A value that kubectl cannot read as its Go type. The code's entry is in ../yaml/yaml-value-invalid.ts.

import type { FailureOf } from '../../../failure.ts';
import { METADATA_SCHEMA, schemaAt } from '../../../schema-view/view.ts';
import { code, typeText } from '../../../words.ts';
import { remove } from '../../../yaml/edit/index.ts';
import { candidate } from '../../candidate.ts';
import { error, type FailureRules } from '../../finding.ts';
import { retype } from '../../repair/retype.ts';
import { candidatesOf } from '../../repair/rewrite.ts';
import { quoting } from '../../shared/edits.ts';
import { headOf } from '../../shared/spans.ts';
import { pathText } from '../../shared/wording.ts';

export const KUBECTL_VALUE_FAILURES: FailureRules<
  FailureOf<`kubectl-${'number-too-large' | 'metadata-type' | 'metadata-time'}`>
> = {
  'kubectl-number-too-large': ({ at }) =>
    error('yaml-value-invalid', {
      message: 'This number is too large',
      at,
      label: 'does not fit 64 bits',
      why: 'With no quotes this is read as a number, as a commit hash such as `1e999` can be.',
      candidates: () => [candidate('Put it in quotes', quoting(at))],
    }),

  'kubectl-metadata-type'({ found, path, goType }) {
    const [, wanted] = GO_TYPES.find(([pattern]) => pattern.test(goType)) ?? [undefined, 'a string'];
    return error('yaml-value-invalid', {
      message: `${pathText(path)} is ${typeText(found)}, but it must be ${wanted}`,
      at: headOf(found),
      label: `not ${wanted}`,
      why: 'kubectl checks the types of `metadata` as it reads a resource. Names, labels and annotations are strings, so a value such as `true` or `1.0` needs quotes.',
      candidates: () =>
        found.kind === 'scalar' && wanted === 'a string'
          ? [candidate('Put it in quotes', quoting(found))]
          : candidatesOf(retype(found, { field: schemaAt(METADATA_SCHEMA, path.slice(1)) })),
    });
  },

  'kubectl-metadata-time': ({ at, time }) =>
    error('yaml-value-invalid', {
      message: `${code(time.text)} is not a time that kubectl can read`,
      at,
      label: 'not RFC 3339',
      why: 'A time is written as `2024-05-01T12:00:00Z`. The cluster sets these fields, so a file can do without them.',
      candidates: () => [candidate(`Remove the field with ${code(time.text)}`, remove(time))],
    }),
};

const GO_TYPES: readonly [RegExp, string][] = [
  [/^\[\]/, 'a list'],
  [/^map|^v1\./, 'a map'],
  [/int/, 'a whole number'],
  [/^bool$/, 'a boolean'],
];
