// A patch that is not of the form that kubectl's `--type` takes.

import type { FailureOf } from '../../../failure.ts';
import { code, typeText } from '../../../words.ts';
import { replaceSpan, wrapInList } from '../../../yaml/edit/index.ts';
import { get, itemsOf, type Node, textOf } from '../../../yaml/node.ts';
import { applyingAs, candidate } from '../../candidate.ts';
import type { Entry } from '../../entry.ts';
import { kubectl } from '../../examples.ts';
import { error, type FailureRules, warning } from '../../finding.ts';
import { retype } from '../../repair/retype.ts';
import { candidatesOf } from '../../repair/rewrite.ts';
import type { MergeFinding } from './helpers/checks.ts';
import type { MapSpot } from './helpers/spots.ts';

export const PATCH_TYPE_MISMATCH: readonly Entry[] = [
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
];

function isOperation(node: Node | undefined): boolean {
  return get(node, 'op') !== undefined && get(node, 'path') !== undefined;
}

export const PATCH_TYPE_FAILURES: FailureRules<FailureOf<'kubectl-patch-not-map'>> = {
  'kubectl-patch-not-map'({ found, type }) {
    const [first] = itemsOf(found);
    const isJsonPatch = isOperation(first);
    return error('patch-type-mismatch', {
      message: `This is ${isJsonPatch ? 'a JSON patch' : typeText(found)}, but it is applied with ${code(`--type ${type}`)}`,
      at: get(first, 'op') ?? found,
      label: isJsonPatch ? 'an operation of a JSON patch' : 'not a map',
      why: `A ${type === 'merge' ? '' : 'strategic '}merge patch is a map in the shape of the resource. A list of operations needs \`--type json\`${type === 'merge' ? '' : ', and the default is `strategic`'}.`,
      candidates() {
        if (isJsonPatch) return [applyingAs('json')];
        // Quotes that were for the shell make one string of the whole patch.
        if (/^\s*[[{]/.test(textOf(found)))
          return [candidate('Remove the quotes around it', replaceSpan(found, textOf(found)))];
        return first?.kind === 'map' ? candidatesOf(retype(found, { kind: 'map' })) : [];
      },
    });
  },
};

export function mergedOperation({ parent, patch, merge }: MapSpot): MergeFinding[] {
  if (parent || merge.tool !== 'kubectl' || !isOperation(patch)) return [];
  return warning('patch-type-mismatch', {
    message: `This is an operation of a JSON patch, but it is applied with ${code(`--type ${merge.type}`)}`,
    at: get(patch, 'op') as Node,
    cause: patch,
    label: 'becomes a field of the resource',
    why: 'A merge adds `op` and `path` to the resource like any other fields. Operations go in a list, with `--type json`.',
    candidates: () => [
      { ...candidate('Put it in a list, and apply it with `--type json`', wrapInList(patch)), type: 'json' },
    ],
  });
}
