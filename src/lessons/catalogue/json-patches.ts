import type { Entry } from '../../engine/explain/entry.ts';
import { kubectl } from '../../engine/explain/examples.ts';

export const JSON_PATCHES: { title: string; entries: Entry[] } = {
  title: 'JSON patches',
  entries: [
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
  ],
};
