// A directive that stops the merge (kustomize: kyaml/yaml/merge2/smpdirective.go; apimachinery: pkg/util/strategicpatch/patch.go).

import { fingerprintOf } from '../../../derive/match-items.ts';
import type { FailureOf } from '../../../failure.ts';
import { code } from '../../../words.ts';
import { appendItem, replaceValue } from '../../../yaml/edit/index.ts';
import { siteOf } from '../../../yaml/edit/written.ts';
import { get, type ListNode, type Node, type Span, textOf } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import type { Entry } from '../../entry.ts';
import { containerPatch, mergePatch } from '../../examples.ts';
import { type Candidate, error, type FailureRules, type Finding } from '../../finding.ts';
import { retype } from '../../repair/retype.ts';
import { candidatesOf } from '../../repair/rewrite.ts';
import { DIRECTIVES } from '../../shared/directives.ts';
import { removing } from '../../shared/edits.ts';
import { nearMatches } from '../../shared/near.ts';
import { placeText } from '../../shared/wording.ts';
import { asItem, mergeKeyAt } from './helpers/failed-merge.ts';
import { isListDirective } from './helpers/spots.ts';

export const DIRECTIVE_INVALID: readonly Entry[] = [
  {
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
  },
];

/** Corrects the value of a `$patch`. */
export function respelling(value: Node): Candidate[] {
  const word = textOf(value);
  const synonym = /^(?:remove|drop)$/i.test(word) ? 'delete' : /^over(?:write|ride)$/i.test(word) && 'replace';
  return (synonym ? [synonym] : nearMatches(word, DIRECTIVES)).map((meant) =>
    candidate(`Write ${code(`$patch: ${meant}`)} in place of ${code(word)}`, replaceValue(value, meant)),
  );
}

function invalid(at: Span, message: string, label: string, why: string, candidates?: () => Candidate[]): Finding[] {
  return error('directive-invalid', { message, at, label, why, candidates });
}

function unknown(at: Span, text: string, value = siteOf(at)?.node): Finding[] {
  const why =
    '`$patch` takes `delete` or `replace`. Without it, maps and keyed lists are merged, and new items are added.';
  return invalid(at, `${code(`$patch: ${text}`)} is not a directive`, 'unknown', why, () =>
    value ? respelling(value) : [],
  );
}

function needless(at: Span, where: string, why: string): Finding[] {
  const map = siteOf(at)?.parent?.node;
  const candidates = (): Candidate[] =>
    removing('Remove `$patch: merge`', where && map && isListDirective(map) ? map : at);
  return invalid(at, `kubectl does not take \`$patch: merge\`${where}`, 'not needed', why, candidates);
}

type Kind =
  | 'merge-unknown-directive'
  | `strategic-directive-${'unknown' | 'without-field'}`
  | `strategic-order-${'mismatch' | 'item-not-map' | 'of-nothing'}`
  | `strategic-${'list-directive-merge' | 'retain-keys-invalid'}`;

export const DIRECTIVE_FAILURES: FailureRules<FailureOf<Kind>> = {
  'merge-unknown-directive': ({ at, directive }) => unknown(at, directive),

  'strategic-directive-unknown': ({ at, directive }) =>
    textOf(directive) === 'merge'
      ? needless(at, '', 'A map is merged unless `$patch` says `delete` or `replace`.')
      : unknown(at, textOf(directive), directive),

  'strategic-list-directive-merge': ({ at, path }) =>
    needless(at, ' in a list', `${placeText(path)} is merged without it.`),

  'strategic-directive-without-field'({ at, directive }) {
    const why = `The name of the list follows a slash, as in ${code(`${directive}/finalizers`)}.`;
    return invalid(at, `${code(directive)} does not say which list it is about`, 'needs a list name', why);
  },

  'strategic-retain-keys-invalid'({ at, unlisted }) {
    const why = '`$retainKeys` lists the keys that the map keeps, and must include each one that the patch sets.';
    const value = get(siteOf(at)?.parent?.node, '$retainKeys') as ListNode;
    if (!unlisted)
      return invalid(at, '`$retainKeys` is not a list', 'should be a list', why, () =>
        candidatesOf(retype(value, { kind: 'list' })),
      );
    return invalid(
      at,
      `The patch sets ${code(unlisted.text)}, which \`$retainKeys\` leaves out`,
      'not retained',
      why,
      () => (value ? [candidate(`Retain ${code(unlisted.text)} too`, appendItem(value, unlisted.text))] : []),
    );
  },

  'strategic-order-mismatch'({ at, path, patch, order }, trace) {
    const message = `The patch's ${placeText(path)} does not follow its \`$setElementOrder\``;
    const why = '`$setElementOrder` must name every item of the list in the patch, and in the same order.';
    return invalid(at, message, 'differs from the order', why, () => {
      const key = mergeKeyAt(trace, path);
      const identity = (item: Node): string => fingerprintOf((key && get(item, key)) || item);
      const named = new Set(patch.items.map(identity));
      const rest = order.items.filter((item) => !named.has(identity(item)));
      const own = patch.items.map((item) => (key ? { [key]: get(item, key) } : item));
      return [
        candidate("Put the patch's items last in the order, as it gives them", replaceValue(order, [...rest, ...own])),
      ];
    });
  },

  'strategic-order-item-not-map'({ at, path }, trace) {
    const why =
      'In a list that is merged by a key, `$setElementOrder` names each item by that key, as in `- name: app`.';
    const candidates = (): Candidate[] => asItem(siteOf(at)?.node, mergeKeyAt(trace, path));
    return invalid(at, `An item in the order of ${placeText(path)} is not a map`, 'should be a map', why, candidates);
  },

  'strategic-order-of-nothing'({ at, path }) {
    const why = 'Neither the resource nor the patch has an item in this list.';
    const candidates = (): Candidate[] => removing(`Remove ${code(`$setElementOrder/${path.at(-1)}`)}`, at);
    return invalid(at, `There is no ${placeText(path)} to put in order`, 'has no items to order', why, candidates);
  },
};
