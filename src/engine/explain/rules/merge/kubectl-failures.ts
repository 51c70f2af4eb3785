// Why kubectl's strategic merge stopped.

import { fingerprintOf } from '../../../derive/match-items.ts';
import type { FailureOf } from '../../../failure.ts';
import { PATCH_FILE } from '../../../input.ts';
import type { KubectlMergeFailure } from '../../../patch/kubectl-merge-failures.ts';
import { builtinKind } from '../../../resource/kind-schema.ts';
import { structOf } from '../../../schema/go-types.ts';
import { schemaAt } from '../../../schema/schema.ts';
import { failedStep } from '../../../trace/steps.ts';
import type { Trace } from '../../../trace/trace.ts';
import { code, listed, typeText } from '../../../words.ts';
import { appendItem, replaceValue, wrapInList } from '../../../yaml/edit/index.ts';
import { siteOf } from '../../../yaml/edit/written.ts';
import { get, getIn, isNull, itemsOf, type Node, type Path, type Span, textOf } from '../../../yaml/node.ts';
import { applyingAs, candidate } from '../../candidate.ts';
import { type Candidate, error, type FailureRules, type Finding } from '../../finding.ts';
import { removing } from '../../shared/edits.ts';
import { nearMatches } from '../../shared/near.ts';
import { placeText } from '../../shared/wording.ts';
import { unknownDirective } from './failures.ts';
import { keySupplied } from './missing-key.ts';
import { itemName } from './pairing.ts';
import { notAMergePatch, strategicUnsupported } from './patch-type.ts';
import { asItem } from './reshape.ts';

type Family = KubectlMergeFailure | FailureOf<'kubectl-patch-not-map' | 'kubectl-strategic-unsupported'>;

const AS_MERGE: Candidate = {
  ...applyingAs('merge'),
  note: 'Each list in the patch then replaces the old one.',
};

type Report = (at: Span, message: string, label: string, why: string, candidates?: Finding['candidates']) => Finding[];

function reporter(faultCode: string): Report {
  return (at, message, label, why, candidates) => error(faultCode, { message, at, label, why, candidates });
}

const badDirective = reporter('directive-invalid');
const wrongShape = reporter('node-type-mismatch');

/** The resource that the patch failed on: the first that it left unpatched. */
function failedResource(trace: Trace): Node | undefined {
  const step = failedStep(trace)?.step;
  const patched = new Set(step?.changes.map(({ before }) => before));
  return step?.patch?.matched.find((resource) => !patched.has(resource))?.node;
}

function mergeKeyAt(trace: Trace, path: Path): string | undefined {
  const resource = failedResource(trace);
  return resource && schemaAt(builtinKind(resource), path)?.mergeKeys[0];
}

function writtenAround(at: Span): Node | undefined {
  return siteOf(at)?.parent?.node;
}

function notAList(at: Span, field: string, holds: string): Finding[] {
  const why = 'kubectl merges by the types of Kubernetes, and has no rule for a list here.';
  return wrongShape(at, `kubectl cannot merge ${code(field)} as a list`, holds, why, () => [AS_MERGE]);
}

export const KUBECTL_MERGE_FAILURES: FailureRules<Family> = {
  'kubectl-patch-not-map': ({ found, type }) => notAMergePatch(found, type),
  'kubectl-strategic-unsupported': strategicUnsupported,

  'strategic-key-missing'({ item, mergeKey, path }, trace) {
    const before = getIn(failedResource(trace), path);
    const isInPatch = item.source?.file === PATCH_FILE;
    const names = itemsOf(before).filter((old) => get(old, mergeKey));
    return reporter('missing-merge-key')(
      item.keys[0] ?? item,
      `This item of ${placeText(path)} has no ${code(mergeKey)}`,
      `needs ${code(mergeKey)}`,
      `${placeText(path)} is merged by ${code(mergeKey)}, not by position, so every item must have one.`,
      () => (isInPatch ? keySupplied(item, mergeKey, writtenAround(item), before) : [AS_MERGE]),
    ).map((finding) => ({
      ...finding,
      notes: names.length > 0 ? [`The resource has ${listed(names.map(itemName))}.`] : [],
    }));
  },

  'strategic-directive-unknown': ({ at, directive }) =>
    textOf(directive) === 'merge'
      ? badDirective(
          at,
          'kubectl does not take `$patch: merge`',
          'not needed',
          'A map is merged unless `$patch` says `delete` or `replace`.',
          () => removing('Remove the directive', at),
        )
      : unknownDirective(at, directive, textOf(directive)),

  'strategic-list-directive-merge': ({ at, path }) =>
    badDirective(
      at,
      'kubectl does not take `$patch: merge` in a list',
      'not needed',
      `${placeText(path)} is merged without it.`,
      () => {
        const item = writtenAround(at);
        return removing('Remove the directive', item?.kind === 'map' && item.keys.length === 1 ? item : at);
      },
    ),

  'strategic-directive-without-field': ({ at, directive }) =>
    badDirective(
      at,
      `${code(directive)} does not say which list it is about`,
      'needs a list name',
      `The name of the list follows a slash, as in ${code(`${directive}/finalizers`)}.`,
    ),

  'strategic-retain-keys-invalid'({ at, unlisted }) {
    const why = '`$retainKeys` lists the keys that the map keeps, and must include each one that the patch sets.';
    if (!unlisted) {
      const value = siteOf(at)?.node;
      return badDirective(at, '`$retainKeys` is not a list', 'should be a list', why, () =>
        value ? [candidate('Make it a list', wrapInList(value))] : [],
      );
    }
    return badDirective(
      at,
      `The patch sets ${code(unlisted.text)}, which \`$retainKeys\` leaves out`,
      'not retained',
      why,
      () => {
        const list = get(writtenAround(at), '$retainKeys');
        return list?.kind === 'list'
          ? [candidate(`Retain ${code(unlisted.text)} too`, appendItem(list, unlisted.text))]
          : [];
      },
    );
  },

  'strategic-order-mismatch': ({ at, path, patch, order }, trace) =>
    badDirective(
      at,
      `The patch's ${placeText(path)} does not follow its \`$setElementOrder\``,
      'differs from the order',
      '`$setElementOrder` must name every item of the list in the patch, and in the same order.',
      () => {
        const key = mergeKeyAt(trace, path);
        const stubs = patch.items.map((item) => (key ? new Map([[key, get(item, key)]]) : item));
        const identity = (item: Node): string => fingerprintOf((key && get(item, key)) || item);
        const named = new Set(patch.items.map(identity));
        const rest = order.items.filter((item) => !named.has(identity(item)));
        return [
          candidate(
            "Put the patch's items last in the order, as it gives them",
            replaceValue(order, [...rest, ...stubs]),
          ),
        ];
      },
    ),

  'strategic-order-item-not-map': ({ at, path }, trace) =>
    badDirective(
      at,
      `An item in the order of ${placeText(path)} is not a map`,
      'should be a map',
      'In a list that is merged by a key, `$setElementOrder` names each item by that key, as in `- name: app`.',
      () => {
        const item = siteOf(at)?.node;
        return item ? asItem(item, mergeKeyAt(trace, path)) : [];
      },
    ),

  'strategic-order-of-nothing': ({ at, path }) =>
    badDirective(
      at,
      `There is no ${placeText(path)} to put in order`,
      'has no items to order',
      'Neither the resource nor the patch has an item in this list.',
      () => removing('Remove the directive', at),
    ),

  'strategic-wrong-shape': ({ at, found, expected }) =>
    wrongShape(
      at,
      `This is ${typeText(found)}, where kubectl needs a ${expected}`,
      `should be a ${expected}`,
      '`$setElementOrder` takes a list, and is about a list of maps or of plain values.',
      () => (expected === 'list' ? [candidate('Make it a list', wrapInList(found))] : []),
    ),

  'strategic-items-differ'({ path, first, found }, trace) {
    const key = mergeKeyAt(trace, path);
    const odd = (key ? first.kind !== 'map' : first.kind === 'map') ? first : found;
    return wrongShape(
      odd,
      `This item of ${placeText(path)} is ${typeText(odd)}, and another is ${typeText(odd === first ? found : first)}`,
      'unlike the others',
      'kubectl merges a list only if all its items, in the resource and in the patch, are of one type.',
      () =>
        isNull(odd)
          ? removing('Remove the empty item', odd)
          : key
            ? asItem(odd, key)
            : odd.kind === 'scalar'
              ? [candidate('Quote it', replaceValue(odd, odd.text))]
              : [],
    );
  },

  'strategic-list-of-lists': ({ at, path }) =>
    wrongShape(
      at,
      `An item of ${placeText(path)} is itself a list`,
      'a list inside a list',
      'kubectl cannot merge a list of lists. Each item takes one dash.',
    ),

  'strategic-list-unkeyed': ({ at, path }) =>
    wrongShape(
      at,
      `The items of ${placeText(path)} are maps, where plain values belong`,
      'should be a plain value',
      'kubectl merges this list as a set of plain values, and has no key to match maps by.',
    ),

  'strategic-field-unknown'({ at, owner, field }) {
    const near = nearMatches(field, structOf(owner)?.fields.map(({ name }) => name) ?? []);
    return reporter('field-misplaced')(
      at,
      `kubectl cannot merge ${code(field)}, a field that it does not know here`,
      near.length > 0 ? `did you mean ${code(near[0] as string)}?` : 'unknown here',
      'Where the resource and the patch both have a map or a list, kubectl looks up how to merge it, and stops at a field that the kind does not have.',
      () => [AS_MERGE],
    );
  },

  'strategic-field-not-list': ({ at, field }) => notAList(at, field, 'not a list in Kubernetes'),
  'strategic-field-nested-list': ({ at, field }) => notAList(at, field, 'a list of lists in Kubernetes'),

  'strategic-crashes': ({ at, path, cause, found }) =>
    cause === 'null-first-item'
      ? wrongShape(
          at,
          `kubectl crashes on the empty first item of ${placeText(path)}`,
          'empty',
          'A dash with nothing after it is a null item, and kubectl takes the type of a list from its first item.',
          () => removing('Remove the empty item', at),
        )
      : wrongShape(
          at,
          `kubectl crashes on ${typeText(found)} that identifies an item of ${placeText(path)}`,
          'should be a plain value',
          'Items are matched by comparing strings or numbers.',
        ),
};
