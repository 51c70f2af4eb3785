import type { Entry } from '../../engine/explain/entry.ts';
import { CONTAINER, jsonPatch, kubectl, operation } from '../../engine/explain/examples.ts';

/** All that a server says of any JSON patch that does not apply. */
const REJECTED = ['the server rejected our request due to an error in our request'];

export const JSON_PATCHES: { title: string; entries: Entry[] } = {
  title: 'JSON patches',
  entries: [
    {
      code: 'json-missing-parent',
      title: 'A map on the way to the key does not exist',
      explanation:
        '`add` creates the last step of a path and no other. Add the missing parent with the value inside it, or use a strategic merge patch. Do not add an empty `{}` first if some target has the map already: that erases it.',
      messages: {
        kustomize: ['operation does not apply: doc is missing …', 'operation does not apply: is missing path'],
        server: REJECTED,
      },
      example: () => jsonPatch(operation('add', '/spec/template/spec/nodeSelector/pool', 'web')),
    },
    {
      code: 'json-append-missing-list',
      title: 'There is no list to append to',
      explanation:
        'A path that ends in `/-` appends to a list that must exist. Add the list whole to the resources that lack it, and append on the others.',
      messages: {
        kustomize: ['add operation does not apply: doc is missing path: "…/-": missing value'],
        server: REJECTED,
      },
      example: () => jsonPatch(operation('add', `${CONTAINER}/envFrom/-`, '{configMapRef: {name: settings}}')),
    },
    {
      code: 'json-unescaped-slash',
      title: 'A slash inside a key is read as a separator',
      explanation:
        'In a path, `/` always starts the next step. Write a slash that belongs to a key as `~1`, and a tilde as `~0`.',
      messages: {
        kustomize: ['annotations', 'labels'].map(
          (map) => `operation does not apply: doc is missing path: …/${map}/…/…`,
        ),
        server: REJECTED,
      },
      example: () => jsonPatch(operation('add', '/spec/template/metadata/labels/app.kubernetes.io/part-of', 'shop')),
    },
    {
      code: 'json-key-missing',
      title: 'The last key of the path is not there',
      explanation:
        '`remove` fails on a key that is absent, in any one of its targets. `replace` adds it without a word, so a misspelt key ends up beside the real one. Correct the key, or narrow the target.',
      messages: {
        kustomize: ['Unable to remove nonexistent key', 'replace operation does not apply: doc is missing key'],
        kubectl: ['Object to be patched is missing field'],
        server: REJECTED,
      },
      example: () => jsonPatch(operation('remove', `${CONTAINER}/arg`)),
    },
    {
      code: 'json-index-out-of-range',
      title: 'The position is past the end of the list',
      explanation:
        'Positions count from 0, and each `remove` moves the later items up. Correct the position, and remove from the end first.',
      messages: {
        kustomize: ['Unable to access invalid index'],
        kubectl: ['Object to be patched is missing field'],
        server: REJECTED,
      },
      example: () => jsonPatch(operation('remove', `${CONTAINER}/args/1`) + operation('remove', `${CONTAINER}/args/2`)),
    },
    {
      code: 'json-index-shifted',
      title: 'An earlier remove moved the item',
      explanation:
        'Each operation sees the list as the one before it left it, so the second of two removals takes out another item than the one you counted. Remove from the end first.',
      example: () => jsonPatch(operation('remove', `${CONTAINER}/args/0`) + operation('remove', `${CONTAINER}/args/1`)),
    },
    {
      code: 'json-bad-pointer',
      title: 'The path is not a JSON pointer',
      explanation:
        'A path is keys and positions, each after a slash. It has no dots, selectors, wildcards or trailing slash. To pick a list item by name, use a strategic merge patch.',
      messages: {
        kustomize: [
          'value was not a proper array index',
          'strconv.Atoi: parsing',
          'operation does not apply: doc is missing path: …[…=…]',
        ],
        server: REJECTED,
      },
      example: () =>
        jsonPatch(operation('replace', '/spec/template/spec/containers[name=api]/image', 'shop/api:2.0.0')),
    },
    {
      code: 'json-test-failed',
      title: 'A test operation found another value',
      explanation:
        '`test` is an assertion, not a condition: when it fails, so does the whole patch. Compare the value, its type and its position with the resource.',
      messages: { kustomize: ['testing value … failed: test failed'], server: REJECTED },
      example: () =>
        jsonPatch(
          operation('test', `${CONTAINER}/args/0`, '--store=disk') + operation('remove', `${CONTAINER}/args/0`),
        ),
    },
    {
      code: 'json-bad-operation',
      title: 'An operation is incomplete or unknown',
      explanation:
        'Each operation has an `op` (`add`, `remove`, `replace`, `move`, `copy` or `test`, in lower case) and a `path`. `move` and `copy` need `from`. A missing `value` is taken for null.',
      messages: {
        kustomize: [
          'Unexpected kind: …',
          'operation failed to decode',
          'into Go value of type jsonpatch.Operation',
          'replace operation value must be object or array',
        ],
        server: REJECTED,
      },
      example: () => jsonPatch(operation('delete', `${CONTAINER}/args`)),
    },
    {
      code: 'patch-type-mismatch',
      title: 'The patch is not of the form that its type takes',
      explanation:
        '`--type json` takes a list of operations, even for a single one. `merge` and `strategic`, the default, take a piece of the resource. Change the type, or the patch.',
      messages: {
        kubectl: [
          'into Go value of type jsonpatch.Patch',
          'invalid JSON document',
          'invalid JSON patch',
          'cannot unmarshal array into Go value of type unstructured.detector',
        ],
        server: [
          'into Go value of type []handlers.jsonPatchOp',
          'cannot unmarshal array into Go value of type map[string]interface {}',
        ],
      },
      example: () => kubectl('json', '{"op": "add", "path": "/spec/replicas", "value": 2}\n'),
    },
    {
      code: 'add-overwrites',
      title: 'add replaces a map or list that exists',
      explanation:
        '`add` on a key that is there replaces its value whole. End the path with the one key that you want to add, or with `/-` to append.',
      example: () => jsonPatch(operation('add', `${CONTAINER}/env`, '[{name: DEBUG, value: "1"}]')),
    },
    {
      code: 'json-list-nested',
      title: 'A list is added as one item',
      explanation:
        'At a position or at `/-`, the value becomes a single item, even if it is a list. Write one operation for each item.',
      messages: { server: ['cannot unmarshal array into Go struct field'] },
      example: () => jsonPatch(operation('add', `${CONTAINER}/args/-`, '[--debug, --trace]')),
    },
    {
      code: 'json-lenient',
      title: 'The patch works only in lenient tools',
      explanation:
        'kustomize and kubectl let `replace` add a missing key, and count negative positions from the end. RFC 6902 allows neither, so other libraries refuse the same patch.',
      example: () => jsonPatch(operation('replace', '/spec/replicas', '2')),
    },
    {
      code: 'create-parent',
      title: 'The build depends on createParent',
      explanation:
        '`createParent: true` is a proposal that only Patchlab carries out. The real tools ignore the key, and fail on the missing parent. The fix rewrites the patch for them.',
      example: () =>
        jsonPatch(`${operation('add', '/spec/template/spec/nodeSelector/pool', 'web')}  createParent: true\n`),
    },
    {
      code: 'create-parent-unused',
      title: 'createParent has nothing to create',
      explanation: 'Every parent on the path exists, so the real tools give the same output. The key can go.',
      example: () => jsonPatch(`${operation('add', '/spec/replicas', '2')}  createParent: true\n`),
    },
  ],
};
