// An `openapi` field, or its file, that kustomize refuses.
import type { FailureOf } from '../../../failure.ts';
import { KUSTOMIZE_KUBERNETES_VERSION } from '../../../schema-view/view.ts';
import { code, typeText } from '../../../words.ts';
import { remove } from '../../../yaml/edit/index.ts';
import { candidate } from '../../candidate.ts';
import type { Entry } from '../../entry.ts';
import { building } from '../../examples.ts';
import type { FailureRules } from '../../finding.ts';
import { headOf } from '../../shared/spans.ts';
import { badSetting, oneOf } from './settings.ts';

export const OPENAPI_INVALID: readonly Entry[] = [
  {
    code: 'openapi-invalid',
    title: 'The openapi field names no usable schema',
    explanation:
      '`openapi` takes either the `path` of an OpenAPI 2 document, or the one `version` that is built in, `v1.21.2`.',
    messages: {
      kustomize: [
        'builtin version and custom schema provided',
        'the specified OpenAPI version is not built in',
        'invalid schema file',
      ],
    },
    example: () => building('openapi:\n  version: v1.34.0\n'),
  },
];

const CODE = 'openapi-invalid';

export const OPENAPI_FAILURES: FailureRules<
  FailureOf<'openapi-version-and-path' | 'openapi-unknown-version' | 'schema-file-invalid'>
> = {
  'openapi-version-and-path': ({ at }) =>
    badSetting(
      CODE,
      at,
      '`openapi` has both `version` and `path`',
      'cannot stand beside `path`',
      '`version` picks a built-in schema and `path` a file. A build has only one.',
      (node) => [candidate('Remove `version`', remove(node))],
    ),

  'openapi-unknown-version': ({ at }) =>
    oneOf(
      CODE,
      at,
      'version',
      [KUSTOMIZE_KUBERNETES_VERSION],
      'kustomize has one built-in schema. Any other needs a file, named by `path`.',
    ),

  'schema-file-invalid': ({ at, field, wanted, found }) =>
    badSetting(
      CODE,
      found ? headOf(found) : at,
      field
        ? found
          ? `${code(field)} in this schema is ${typeText(found)}`
          : `This part of the schema has no ${code(field)}`
        : 'This file is not an OpenAPI schema',
      `must be a ${wanted}`,
      '`openapi` takes an OpenAPI v2 document, with its types under `definitions`, as `kustomize openapi fetch` prints one. A CustomResourceDefinition will not do.',
    ),
};
