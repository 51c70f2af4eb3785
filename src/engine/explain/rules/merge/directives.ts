// Directives such as `$patch: delete` that do something other than what they say.

import { nameOf } from '../../../resource/identity.ts';
import { code, listed } from '../../../words.ts';
import { addEntry, type Edit, remove, renameKey, replaceValue } from '../../../yaml/edit/index.ts';
import { sameValue } from '../../../yaml/equal.ts';
import { entriesOf, get, getKey, itemsOf, type MapNode, type Node, type Scalar, textOf } from '../../../yaml/node.ts';
import { applyingAs, candidate } from '../../candidate.ts';
import type { Candidate } from '../../finding.ts';
import { nearMatches } from '../../shared/near.ts';
import type { Explanation, Fault, FaultContext, Merge } from './fault.ts';
import { asJsonPatch, restated } from './keep-items.ts';
import { isListDirective, itemName } from './pairing.ts';
import { directiveOf, isList, type ListSpot, type MapSpot, positionsBy, type Spot } from './patch-walk.ts';
import { lacksBuiltinSchema, whyReplaced } from './replace-cause.ts';

const DIRECTIVES = ['delete', 'replace', 'merge'];
const SYNONYMS = new Map(
  Object.entries({ remove: 'delete', drop: 'delete', overwrite: 'replace', override: 'replace' }),
);
const KUBECTL_ONLY = /^\$(?:retainKeys$|setElementOrder\/|deleteFromPrimitiveList\/)/;

/** Whether a field is a directive, or an attempt at one. */
export function isDirective(key: string, value: Node): boolean {
  return key === '$patch' || KUBECTL_ONLY.test(key) || isMisspelt(key, value);
}

function isMisspelt(key: string, value: Node): boolean {
  return /^\$?patch$|^\$(?:path|pacth|pach|op|strategy)$/i.test(key) && DIRECTIVES.includes(textOf(value));
}

/** Corrects the value of a `$patch`. */
export function respelt(value: Node): Candidate[] {
  const word = textOf(value);
  return [SYNONYMS.get(word.toLowerCase()) ?? nearMatches(word, DIRECTIVES)]
    .flat()
    .map((meant) => candidate(`Write ${code(`$patch: ${meant}`)}`, replaceValue(value, meant)));
}

export function leakedDirectives(map: MapSpot, merge: Merge): Fault[] {
  return entriesOf(map.patch).flatMap(([key, value]) => {
    if (!isDirective(key.text, value) || !get(map.after, key.text) || get(map.before, key.text)) return [];
    const list = replacedAround(map);
    if (list && itemsOf(list.before).length > 0 && lacksBuiltinSchema(merge, list)) return [];
    // One list is one cause, however many of its items have a directive.
    const first = list?.items.map(({ patch }) => getKey(patch, key.text)).find(Boolean);
    const explain = (context: FaultContext): Explanation => ({
      severity: 'warning',
      message: `${code(value.kind === 'scalar' ? `${key.text}: ${value.text}` : key.text)} is copied into ${nameOf(merge.resource.node)} instead of being carried out`,
      label: 'ends up in the output',
      ...(list && key.text === '$patch' ? inReplacedList(list, merge, context) : notUnderstood(key, value, map, merge)),
    });
    return { code: 'directive-leaks', at: first ?? key, explain };
  });
}

function replacedAround({ parent }: Spot): ListSpot | undefined {
  if (!parent) return undefined;
  return isList(parent) && !parent.copied && parent.outcome?.how === 'replaced' ? parent : replacedAround(parent);
}

type Reason = Pick<Explanation, 'why' | 'related' | 'notes' | 'candidates'>;

function inReplacedList(list: ListSpot, merge: Merge, context: FaultContext): Reason {
  const { why, related, notes = [], cures } = whyReplaced(merge, list, context);
  const name = code(list.key.text);
  const isRedundant = list.patch.items.some(isListDirective);
  const old = isRedundant ? [] : itemsOf(list.before);
  return {
    why: `${why} A list that is replaced goes in as it is written, directives and all.`,
    related,
    notes: [...(old.length > 0 ? [`Before the patch, ${name} had ${listed(old.map(itemName))}.`] : []), ...notes],
    candidates: () =>
      isRedundant
        ? [
            candidate(
              'Remove the directive: the list is replaced without it',
              list.patch.items.filter(isListDirective).map(remove),
            ),
          ]
        : [
            ...(cures?.() ?? []),
            ...restated(`Write ${name} as it should end up`, list, context),
            ...asJsonPatch(list, context),
          ],
  };
}

function notUnderstood(key: Scalar, value: Node, map: MapSpot, merge: Merge): Reason {
  const removal = (): Candidate => candidate(`Remove ${code(key.text)}`, remove(key));
  if (key.text !== '$patch' && isMisspelt(key.text, value)) {
    return {
      why: `The directive is spelt \`$patch\`. ${code(key.text)} is an ordinary field.`,
      candidates: () => [candidate('Write `$patch`', renameKey(key, '$patch'))],
    };
  }
  if (merge.type === 'merge') {
    return {
      why: 'A merge patch has no directives. It deletes a field with `null`.',
      candidates: () => [
        applyingAs('strategic'),
        textOf(value) === 'delete' ? candidate('Delete it with `null`', replaceValue(map.patch, null)) : removal(),
      ],
    };
  }
  if (merge.tool === 'kustomize' && key.text !== '$patch') {
    return {
      why: '`$patch` is the only directive that kustomize knows. kubectl and the API server know this one.',
      candidates: () => [...withoutKubectl(key, value, map), removal()],
    };
  }
  const isKnown = key.text !== '$patch' || DIRECTIVES.includes(textOf(value));
  return {
    why: isKnown
      ? 'The resource has nothing here to merge with, so this part of the patch goes in as it is written.'
      : '`$patch` takes `delete`, `replace` or `merge`.',
    candidates: () => [...respelt(value), removal()],
  };
}

/** Says the same in the terms that kustomize has. */
function withoutKubectl(key: Scalar, value: Node, { patch, before }: MapSpot): Candidate[] {
  const named = new Set(itemsOf(value).map(textOf));
  const field = key.text.slice(key.text.indexOf('/') + 1);
  if (key.text === '$retainKeys') {
    const dropped = entriesOf(before).flatMap(([{ text }]) => (named.has(text) || get(patch, text) ? [] : text));
    const nulls = dropped.map((name) => addEntry(patch, name, null));
    return nulls.length > 0
      ? [candidate(`Set ${listed(dropped.map(code))} to \`null\` instead`, remove(key), nulls)]
      : [];
  }
  if (!key.text.startsWith('$delete') || get(patch, field)) return [];
  const kept = itemsOf(get(before, field)).filter((item) => !named.has(textOf(item)));
  return [candidate(`Write ${code(field)} as it should end up`, renameKey(key, field), replaceValue(value, kept))];
}

/** A `$patch: delete` one level off, which deletes more than it was meant to, or something else. */
export function misplacedDelete({ path, patch, parent, before }: MapSpot, merge: Merge): Fault[] {
  const key = getKey(patch, '$patch');
  if (!key || directiveOf(patch) !== 'delete' || merge.type === 'merge') return [];
  const fault = (explanation: Omit<Explanation, 'severity'>): Fault[] => [
    { code: 'directive-misplaced', at: key, explain: () => ({ severity: 'warning', ...explanation }) },
  ];
  if (path.length === 1 && path[0] === 'metadata' && merge.tool === 'kustomize') {
    return fault({
      message: `This deletes the \`metadata\` of ${nameOf(merge.resource.node)}, not the resource`,
      label: 'inside `metadata`',
      why: '`$patch: delete` deletes the map that it stands in. To delete a resource, it stands beside `kind`.',
      candidates: () => [
        candidate('Delete the whole resource', remove(key), addEntry(merge.document, '$patch', 'delete')),
      ],
    });
  }
  if (isList(parent)) {
    // An item that is to go needs only its key. One that also names an inner item was written for that.
    const [inner, ...rest] = entriesOf(patch).filter(([{ text }]) => text !== '$patch' && !parent.keys.includes(text));
    const [item, ...others] = itemsOf(inner?.[1]);
    if (before && inner && item?.kind === 'map' && !directiveOf(item) && rest.length + others.length === 0) {
      return fault({
        message: `This deletes ${itemName(patch)} from ${nameOf(merge.resource.node)}, not an item of its ${code(inner[0].text)}`,
        label: `lines up with ${code(inner[0].text)}`,
        why: '`$patch: delete` deletes the map that it stands in, and indentation decides which that is.',
        candidates: () => [candidate(`Delete only ${itemName(item)}`, remove(key), addEntry(item, '$patch', 'delete'))],
      });
    }
    const previous = parent.patch.items[parent.patch.items.indexOf(patch) - 1] ?? parent.patch.items[1];
    if (!isListDirective(patch) || parent.after || !parent.before || previous?.kind !== 'map') return [];
    return fault({
      message: `This deletes all of ${code(parent.key.text)} from ${nameOf(merge.resource.node)}`,
      label: 'an item of its own',
      why: 'With a dash of its own, `$patch: delete` is about the whole list. To delete one item, it stands inside that item.',
      notes: [`Lost: ${listed(itemsOf(parent.before).map(itemName))}.`],
      candidates: () => [
        candidate(`Delete only ${itemName(previous)}`, remove(patch), addEntry(previous, '$patch', 'delete')),
      ],
    });
  }
  const named = patch.keys.filter(({ text }) => get(before, text));
  const others = entriesOf(before).filter(([{ text }]) => !get(patch, text));
  if (path.length === 0 || named.length === 0 || others.length === 0) return [];
  return fault({
    message: `This deletes all of ${code(String(path.at(-1)))} from ${nameOf(merge.resource.node)}`,
    label: 'deletes the whole map',
    why: '`$patch: delete` deletes the map that it stands in, whatever stands beside it. To delete one key, set it to `null`.',
    notes: [`Also lost: ${listed(others.map(([{ text }]) => code(text)))}.`],
    candidates: () => [
      candidate(`Delete only ${listed(named.map(({ text }) => code(text)))}`, remove(key), nulled(patch, named)),
    ],
  });
}

function nulled(map: MapNode, keys: readonly Scalar[]): Edit[] {
  return keys.map(({ text }) => replaceValue(get(map, text) as Node, null));
}

export function idleDeletes({ items, keys: [mergeKey], before, key }: ListSpot, merge: Merge): Fault[] {
  return items.flatMap((item) => {
    const value = mergeKey && get(item.patch, mergeKey);
    if (!mergeKey || !value || item.before || directiveOf(item.patch) !== 'delete') return [];
    const explain = ({ hits, merges }: FaultContext): Explanation | undefined => {
      if (hits.length < merges.length) return undefined;
      const present = [...positionsBy(before, mergeKey).keys()];
      const near = nearMatches(textOf(value), present);
      // A patch that changes nothing else was written for this.
      return {
        severity:
          near.length > 0 || (present.length > 0 && sameValue(merge.resource.node, merge.after)) ? 'warning' : 'note',
        message: `${nameOf(merge.resource.node)} has no ${code(textOf(value))} in ${code(key.text)} to delete`,
        label: 'matches no item',
        why: `\`$patch: delete\` removes the item with the same ${code(mergeKey)}, and does nothing where there is none.`,
        notes: present.length > 0 ? [`${code(key.text)} has ${listed(present.map(code))}.`] : [],
        candidates: () => [
          ...near.map((text) =>
            candidate(`Delete ${code(text)}`, replaceValue(value, keyValueIn(before, mergeKey, text))),
          ),
          ...(items.length > 1 ? [candidate('Remove this item from the patch', remove(item.patch))] : []),
        ],
      };
    };
    return { code: 'delete-matches-nothing', at: value, explain };
  });
}

function keyValueIn(list: Node | undefined, key: string, text: string): Node | undefined {
  return get(itemsOf(list)[positionsBy(list, key).get(text)?.[0] ?? -1], key);
}
