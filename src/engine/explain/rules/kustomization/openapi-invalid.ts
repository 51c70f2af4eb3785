// An `openapi` field, or its file, that kustomize refuses.
import { KUSTOMIZE_KUBERNETES_VERSION } from '../../../schema-view/view.ts';
import { building, type Entry } from '../../entry.ts';
import { candidate, failures } from '../../finding.ts';
import { editing, remove } from '../../shared/edits.ts';
import { headOf } from '../../shared/spans.ts';
import { code, typeText } from '../../shared/wording.ts';
import { oneOf } from './settings.ts';

export const OPENAPI_INVALID: Entry = {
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
};

export const OPENAPI_FAILURES = failures('openapi-invalid', {
  'openapi-version-and-path': ({ at }) => ({
    message: '`openapi` has both `version` and `path`',
    label: 'cannot stand beside `path`',
    why: '`version` picks a built-in schema and `path` a file. A build has only one.',
    candidates: editing(at, (node) => candidate('Remove `version`', remove(node))),
  }),

  'openapi-unknown-version': ({ at }) =>
    oneOf(
      at,
      'version',
      [KUSTOMIZE_KUBERNETES_VERSION],
      'kustomize has one built-in schema. Any other needs a file, named by `path`.',
    ),

  'schema-file-invalid': ({ at, field, wanted, found }) => ({
    message: field
      ? found
        ? `${code(field)} in this schema is ${typeText(found)}`
        : `This part of the schema has no ${code(field)}`
      : 'This file is not an OpenAPI schema',
    at: found ? headOf(found) : at,
    label: `must be a ${wanted}`,
    why: '`openapi` takes an OpenAPI v2 document, with its types under `definitions`, as `kustomize openapi fetch` prints one. A CustomResourceDefinition will not do.',
  }),
});
