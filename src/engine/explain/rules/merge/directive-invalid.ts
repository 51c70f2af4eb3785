// A directive that stops the merge (kustomize: kyaml/yaml/merge2/smpdirective.go; apimachinery: pkg/util/strategicpatch/patch.go).

import { fingerprintOf } from '../../../derive/match-items.ts';
import { get, type ListNode, type Node, type Span, textOf } from '../../../yaml/node.ts';
import { containerPatch, type Entry, mergePatch } from '../../entry.ts';
import { type Candidate, candidate, error, type Finding, failures } from '../../finding.ts';
import { retype } from '../../repair/retype.ts';
import { DIRECTIVES } from '../../shared/directives.ts';
import { appendItem, removing, replaceValue, siteOf } from '../../shared/edits.ts';
import { nearMatches } from '../../shared/near.ts';
import { code, placeText } from '../../shared/wording.ts';
import { asItem, mergeKeyAt } from './helpers/failed-merge.ts';
import { isListDirective } from './helpers/spots.ts';

export const DIRECTIVE_INVALID: Entry = {
  code: 'directive-invalid',
  title: 'A directive is unknown or malformed',
  explanation:
    '`$patch` is `delete`, `replace` or `merge`. kubectl also has `$retainKeys`, `$setElementOrder` and `$deleteFromPrimitiveList`, each of which takes a list.',
  messages: {
    kustomize: ['unknown patch strategy'],
    kubectl: [
      'unknown patch type',
      'invalid patch format of',
      "doesn't match $setElementOrder list",
      'merging lists cannot yet be specified in the patch',
    ],
  },
  example: () => mergePatch(containerPatch('env:\n- name: MODE\n  $patch: remove\n')),
};

/** Corrects the value of a `$patch`. */
export function respelling(value: Node): Candidate[] {
  const word = textOf(value);
  const synonym = /^(?:remove|drop)$/i.test(word) ? 'delete' : /^over(?:write|ride)$/i.test(word) && 'replace';
  return (synonym ? [synonym] : nearMatches(word, DIRECTIVES)).map((meant) =>
    candidate(`Write ${code(`$patch: ${meant}`)} in place of ${code(word)}`, replaceValue(value, meant)),
  );
}

function unknown(at: Span, text: string, value = siteOf(at)?.node): Finding[] {
  return error('directive-invalid', {
    message: `${code(`$patch: ${text}`)} is not a directive`,
    at,
    label: 'unknown',
    why: '`$patch` takes `delete` or `replace`. Without it, maps and keyed lists are merged, and new items are added.',
    candidates: () => value && respelling(value),
  });
}

function needless(at: Span, where: string, why: string): Finding[] {
  const map = siteOf(at)?.parent?.node;
  return error('directive-invalid', {
    message: `kubectl does not take \`$patch: merge\`${where}`,
    at,
    label: 'not needed',
    why,
    candidates: () => removing('Remove `$patch: merge`', where && map && isListDirective(map) ? map : at),
  });
}

export const DIRECTIVE_FAILURES = failures('directive-invalid', {
  'merge-unknown-directive': ({ at, directive }) => unknown(at, directive),

  'strategic-directive-unknown': ({ at, directive }) =>
    textOf(directive) === 'merge'
      ? needless(at, '', 'A map is merged unless `$patch` says `delete` or `replace`.')
      : unknown(at, textOf(directive), directive),

  'strategic-list-directive-merge': ({ at, path }) =>
    needless(at, ' in a list', `${placeText(path)} is merged without it.`),

  'strategic-directive-without-field': ({ directive }) => ({
    message: `${code(directive)} does not say which list it is about`,
    label: 'needs a list name',
    why: `The name of the list follows a slash, as in ${code(`${directive}/finalizers`)}.`,
  }),

  'strategic-retain-keys-invalid'({ at, unlisted }) {
    const why = '`$retainKeys` lists the keys that the map keeps, and must include each one that the patch sets.';
    const value = get(siteOf(at)?.parent?.node, '$retainKeys') as ListNode;
    if (!unlisted)
      return {
        message: '`$retainKeys` is not a list',
        label: 'should be a list',
        why,
        candidates: () => retype(value, { kind: 'list' }),
      };
    return {
      message: `The patch sets ${code(unlisted.text)}, which \`$retainKeys\` leaves out`,
      label: 'not retained',
      why,
      candidates: () => value && candidate(`Retain ${code(unlisted.text)} too`, appendItem(value, unlisted.text)),
    };
  },

  'strategic-order-mismatch': ({ path, patch, order }, trace) => ({
    message: `The patch's ${placeText(path)} does not follow its \`$setElementOrder\``,
    label: 'differs from the order',
    why: '`$setElementOrder` must name every item of the list in the patch, and in the same order.',
    candidates() {
      const key = mergeKeyAt(trace, path);
      const identity = (item: Node): string => fingerprintOf((key && get(item, key)) || item);
      const named = new Set(patch.items.map(identity));
      const rest = order.items.filter((item) => !named.has(identity(item)));
      const own = patch.items.map((item) => (key ? { [key]: get(item, key) } : item));
      return candidate(
        "Put the patch's items last in the order, as it gives them",
        replaceValue(order, [...rest, ...own]),
      );
    },
  }),

  'strategic-order-item-not-map': ({ at, path }, trace) => ({
    message: `An item in the order of ${placeText(path)} is not a map`,
    label: 'should be a map',
    why: 'In a list that is merged by a key, `$setElementOrder` names each item by that key, as in `- name: app`.',
    candidates: () => asItem(siteOf(at)?.node, mergeKeyAt(trace, path)),
  }),

  'strategic-order-of-nothing': ({ at, path }) => ({
    message: `There is no ${placeText(path)} to put in order`,
    label: 'has no items to order',
    why: 'Neither the resource nor the patch has an item in this list.',
    candidates: () => removing(`Remove ${code(`$setElementOrder/${path.at(-1)}`)}`, at),
  }),
});
