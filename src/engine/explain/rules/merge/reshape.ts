// Fixes for a value of the wrong shape.

import type { FieldSchema } from '../../../schema/schema.ts';
import { code } from '../../../words.ts';
import { asWritten, replaceValue, type Value, wrapInList } from '../../../yaml/edit/index.ts';
import { entriesOf, get, isNull, itemsOf, type Node, textOf } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import type { Candidate } from '../../finding.ts';
import { itemFrom, likelyKeys } from './missing-key.ts';

function writtenEntries(map: Node): [string, Value][] {
  return entriesOf(map).map(([{ text }, value]) => [text, asWritten(value)]);
}

/** `old` is the resource's list at that place, if it has one. */
function asList(node: Node, field: FieldSchema | undefined, old?: Node): Candidate[] {
  const wrapped = candidate('Make it an item of a list', wrapInList(node));
  const [key] = field?.mergeKeys ?? [];
  if (!key && itemsOf(old).length > 0 && !field?.strategies.includes('merge')) {
    return [
      { ...wrapped, note: "It takes the place of the resource's own list.", admitsLoss: true },
      candidate(
        "Make it a list, after the resource's own items",
        replaceValue(node, [...itemsOf(old), asWritten(node)]),
      ),
    ];
  }
  if (node.kind === 'scalar')
    return key ? [candidate('Make it an item of a list', replaceValue(node, [itemFrom(node, key)]))] : [wrapped];
  if (!key || get(node, key)) return [wrapped];
  const item = field?.items();
  if (entriesOf(node).every(([{ text }]) => item?.field(text))) {
    return likelyKeys(node, key, undefined, old).map((name) =>
      candidate(
        `Make it an item with ${code(`${key}: ${textOf(name)}`)}`,
        replaceValue(node, [new Map([[key, name], ...writtenEntries(node)])]),
      ),
    );
  }
  // A map by name, as Compose and Helm values have it.
  const items = entriesOf(node).map(([{ text }, value]) => {
    const rest: [string, Value][] = value.kind === 'map' ? writtenEntries(value) : [['value', textOf(value)]];
    return new Map([[key, text], ...rest]);
  });
  return [candidate(`Write each entry as an item with a ${code(key)}`, replaceValue(node, items))];
}

function asMap(node: Node): Candidate[] {
  const entries = (node.kind === 'list' ? node.items : [node]).map((item): [string, Value][] | undefined => {
    const isPair = entriesOf(item).length === 2 && get(item, 'name') && get(item, 'value');
    if (isPair) return [[textOf(get(item, 'name')), get(item, 'value')]];
    if (item.kind === 'map') return writtenEntries(item);
    const [, name, value] = /^([\w./-]+)[=:](.*)$/s.exec(textOf(item)) ?? [];
    return name ? [[name, value]] : undefined;
  });
  if (entries.includes(undefined)) return [];
  return [candidate('Write it as a map', replaceValue(node, new Map(entries.flatMap((pairs) => pairs ?? []))))];
}

function asScalar(node: Node): Candidate[] {
  const [only, ...others] = node.kind === 'list' ? node.items : [];
  return only?.kind === 'scalar' && others.length === 0
    ? [candidate('Take it out of the list', replaceValue(node, only))]
    : [];
}

/** For a plain value in a list whose items are maps with this key. */
export function asItem(node: Node, key: string | undefined): Candidate[] {
  if (node.kind !== 'scalar' || !key || isNull(node)) return [];
  return [candidate(`Write it as a map with a ${code(key)}`, replaceValue(node, itemFrom(node, key)))];
}

export function reshaped(node: Node, wanted: Node['kind'], field: FieldSchema | undefined, old?: Node): Candidate[] {
  return wanted === 'list' ? asList(node, field, old) : wanted === 'map' ? asMap(node) : asScalar(node);
}
