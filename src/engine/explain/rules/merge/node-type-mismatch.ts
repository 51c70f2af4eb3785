// A map, a list or a plain value where the merge needs another of the three.

import type { FailureOf } from '../../../failure.ts';
import { idOf, nameOf } from '../../../resource/identity.ts';
import { nodeKindOf, schemaAt, schemaView } from '../../../schema-view/view.ts';
import { failedStep } from '../../../trace/steps.ts';
import { code, typeText } from '../../../words.ts';
import { replaceValue } from '../../../yaml/edit/index.ts';
import { getIn, isNull, type Span } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import type { Entry } from '../../entry.ts';
import { containerPatch, mergePatch } from '../../examples.ts';
import { type Candidate, error, type FailureRules, type Finding } from '../../finding.ts';
import { retype } from '../../repair/retype.ts';
import { candidatesOf } from '../../repair/rewrite.ts';
import { removing } from '../../shared/edits.ts';
import { nearMatches } from '../../shared/near.ts';
import { keyAbove } from '../../shared/spans.ts';
import { placeText } from '../../shared/wording.ts';
import { asItem, asMergePatch, failedResource, mergeKeyAt } from './helpers/failed-merge.ts';
import { definitionFor, describedAt, MERGE_KEY, STRATEGY, schemaFilesOf } from './helpers/schema-files.ts';
import { schemaToMerge } from './helpers/schema-fix.ts';

export const NODE_TYPE_MISMATCH: readonly Entry[] = [
  {
    code: 'node-type-mismatch',
    title: 'The patch has another shape than the resource',
    explanation:
      'A map cannot be merged into a list, nor a list into a map. Most often a dash is missing, or there is one too many.',
    messages: {
      kustomize: ['wrong node kind: expected … but got', 'expected sequence or mapping node'],
      kubectl: [
        'expected a …, but received a',
        'list element types are not identical',
        'lists of lists are not supported',
        'expected slice or array type',
        'comparing uncomparable type',
      ],
      server: ['cannot restore slice from map', 'cannot restore map from', 'cannot restore struct from'],
    },
    example: () => mergePatch(containerPatch('env:\n  name: DEBUG\n  value: "1"\n')),
  },
];

function mismatch(at: Span, message: string, label: string, why: string, candidates?: () => Candidate[]): Finding[] {
  return error('node-type-mismatch', { message, at, label, why, candidates });
}

function notAList(at: Span, field: string, label: string): Finding[] {
  const why = 'kubectl merges by the types of Kubernetes, and has no rule for a list here.';
  return mismatch(at, `kubectl cannot merge ${code(field)} as a list`, label, why, () => [asMergePatch()]);
}

type Kind =
  | `merge-${'shape' | 'item'}-mismatch`
  | `strategic-${'wrong-shape' | 'items-differ' | 'list-of-lists' | 'list-unkeyed' | 'crashes'}`
  | `strategic-field-${'not-list' | 'nested-list' | 'unknown'}`;

export const TYPE_FAILURES: FailureRules<FailureOf<Kind>> = {
  'merge-shape-mismatch'({ resource, path, value, patch }, trace) {
    const field = schemaAt(schemaView(trace).kind(resource), path);
    const [wrong, right, old] = field && nodeKindOf(field) === patch.kind ? [value, patch] : [patch, value, value];
    const hint = right.kind === 'list' ? ' Each item of a list starts with a dash.' : '';
    return error('node-type-mismatch', {
      message: `${placeText(path)} is ${typeText(value)} in ${nameOf(resource)}, and ${typeText(patch)} in the patch`,
      at: wrong.kind === 'scalar' || typeof path.at(-1) === 'number' ? wrong : keyAbove(wrong),
      label: `should be ${typeText(right)}`,
      why: `A merge goes through the patch and the resource side by side, so each value must have the same shape in both.${hint}`,
      related: [{ at: keyAbove(right), label: typeText(right) }],
      candidates: () => candidatesOf(retype(wrong, { kind: right.kind, field, old })),
    });
  },

  'merge-item-mismatch'({ at, resource, path, item, keys: [key] }, trace) {
    const [list, [file]] = [placeText(path), schemaFilesOf(trace)];
    const definition = file && definitionFor(file, idOf(resource));
    const message = `This item of ${list} is ${typeText(item)}, where ${key ? 'a map' : 'a plain value'} belongs`;
    if (key)
      return mismatch(at, message, `needs ${code(key)}`, `The items of ${list} are maps, merged by ${code(key)}.`, () =>
        asItem(item, key),
      );
    if (!definition?.isTied)
      return mismatch(at, message, 'not a plain value', `${list} is merged as a set of plain values.`);
    const inPatch = path.map((step) => (typeof step === 'number' ? 0 : step));
    const document = failedStep(trace)?.step.patch?.documents.find((other) => getIn(other, inPatch));
    return error('node-type-mismatch', {
      message: `The schema says to merge ${list} of ${nameOf(resource)}, but not by what key`,
      at: keyAbove(getIn(document, inPatch) ?? item),
      label: 'its items are maps',
      why: `With \`${STRATEGY}: merge\` and no \`${MERGE_KEY}\`, kustomize expects a list of plain values.`,
      related: [{ at: keyAbove(describedAt(file?.root, definition.node, path).node), label: 'has no merge key' }],
      candidates: () => (document ? schemaToMerge(trace, resource, document, list) : []),
    });
  },

  'strategic-wrong-shape'({ at, found, expected: kind }) {
    const why = '`$setElementOrder` takes a list, and is about a list of maps or of plain values.';
    const candidates = (): Candidate[] => candidatesOf(retype(found, { kind }));
    return mismatch(
      at,
      `This is ${typeText(found)}, where kubectl needs a ${kind}`,
      `should be a ${kind}`,
      why,
      candidates,
    );
  },

  'strategic-items-differ'({ path, first, found }, trace) {
    const key = mergeKeyAt(trace, path);
    const [odd, other] = (first.kind === 'map') === Boolean(key) ? [found, first] : [first, found];
    const message = `This item of ${placeText(path)} is ${typeText(odd)}, and another is ${typeText(other)}`;
    const why = 'kubectl merges a list only if all its items, in the resource and in the patch, are of one type.';
    return mismatch(odd, message, 'unlike the others', why, () => {
      if (isNull(odd)) return removing('Remove the empty item', odd);
      return key || odd.kind !== 'scalar' ? asItem(odd, key) : [candidate('Quote it', replaceValue(odd, odd.text))];
    });
  },

  'strategic-list-of-lists'({ at, path }) {
    const why = 'kubectl cannot merge a list of lists. Each item takes one dash.';
    return mismatch(at, `An item of ${placeText(path)} is itself a list`, 'a list inside a list', why);
  },

  'strategic-list-unkeyed'({ at, path }) {
    const why = 'kubectl merges this list as a set of plain values, and has no key to match maps by.';
    return mismatch(
      at,
      `The items of ${placeText(path)} are maps, where plain values belong`,
      'should be a plain value',
      why,
    );
  },

  'strategic-crashes'({ at, path, cause, found }) {
    if (cause === 'collection-as-key') {
      const message = `kubectl crashes on ${typeText(found)} that identifies an item of ${placeText(path)}`;
      return mismatch(at, message, 'should be a plain value', 'Items are matched by comparing strings or numbers.');
    }
    const why =
      'A dash with nothing after it is a null item, and kubectl takes the type of a list from its first item.';
    const candidates = (): Candidate[] => removing('Remove the empty item', at);
    return mismatch(at, `kubectl crashes on the empty first item of ${placeText(path)}`, 'empty', why, candidates);
  },

  'strategic-field-not-list': ({ at, field }) => notAList(at, field, 'not a list in Kubernetes'),
  'strategic-field-nested-list': ({ at, field }) => notAList(at, field, 'a list of lists in Kubernetes'),

  'strategic-field-unknown'({ at, path, field }, trace) {
    const resource = failedResource(trace);
    const owner =
      resource && schemaAt(schemaView(trace).kind(resource), path.at(-1) === field ? path.slice(0, -1) : path);
    const [near] = nearMatches(field, owner?.fieldNames ?? []);
    return error('field-misplaced', {
      message: `kubectl cannot merge ${code(field)}, a field that it does not know here`,
      at,
      label: near ? `did you mean ${code(near)}?` : 'unknown here',
      why: 'Where the resource and the patch both have a map or a list, kubectl looks up how to merge it, and stops at a field that the kind does not have.',
      candidates: () => [asMergePatch()],
    });
  },
};
