// A value that kubectl cannot read as its Go type. The code's entry is in ../yaml/yaml-value-invalid.ts.

import { METADATA_SCHEMA, schemaAt } from '../../../schema-view/view.ts';
import { candidate, failures } from '../../finding.ts';
import { retype } from '../../repair/retype.ts';
import { quoting, remove } from '../../shared/edits.ts';
import { headOf } from '../../shared/spans.ts';
import { code, pathText, typeText } from '../../shared/wording.ts';

export const KUBECTL_VALUE_FAILURES = failures('yaml-value-invalid', {
  'kubectl-number-too-large': ({ at }) => ({
    message: 'This number is too large',
    label: 'does not fit 64 bits',
    why: 'With no quotes this is read as a number, as a commit hash such as `1e999` can be.',
    candidates: () => candidate('Put it in quotes', quoting(at)),
  }),

  'kubectl-metadata-type'({ found, path, goType }) {
    const [, wanted] = GO_TYPES.find(([pattern]) => pattern.test(goType)) ?? [undefined, 'a string'];
    return {
      message: `${pathText(path)} is ${typeText(found)}, but it must be ${wanted}`,
      at: headOf(found),
      label: `not ${wanted}`,
      why: 'kubectl checks the types of `metadata` as it reads a resource. Names, labels and annotations are strings, so a value such as `true` or `1.0` needs quotes.',
      candidates: () =>
        found.kind === 'scalar' && wanted === 'a string'
          ? candidate('Put it in quotes', quoting(found))
          : retype(found, { field: schemaAt(METADATA_SCHEMA, path.slice(1)) }),
    };
  },

  'kubectl-metadata-time': ({ time }) => ({
    message: `${code(time.text)} is not a time that kubectl can read`,
    label: 'not RFC 3339',
    why: 'A time is written as `2024-05-01T12:00:00Z`. The cluster sets these fields, so a file can do without them.',
    candidates: () => candidate(`Remove the field with ${code(time.text)}`, remove(time)),
  }),
});

const GO_TYPES: readonly [RegExp, string][] = [
  [/^\[\]/, 'a list'],
  [/^map|^v1\./, 'a map'],
  [/int/, 'a whole number'],
  [/^bool$/, 'a boolean'],
];
