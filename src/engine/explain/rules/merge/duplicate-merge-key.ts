// Items that share a merge key, and become one.

import { fingerprintOf } from '../../../derive/match-items.ts';
import { code } from '../../../words.ts';
import { get, type Node } from '../../../yaml/node.ts';
import type { Entry } from '../../entry.ts';
import { containerPatch, DEPLOYMENT, mergePatch } from '../../examples.ts';
import { warning } from '../../finding.ts';
import { headOf } from '../../shared/spans.ts';
import { type MergeFinding, type MergeStep, noteOn } from './helpers/checks.ts';
import { itemName } from './helpers/pairing.ts';
import { clashesIn } from './helpers/second-key.ts';
import { itemsBy, type ListSpot, type RewrittenList } from './helpers/spots.ts';
import { HOW_PORTS_MERGE, PORT_KEYS, statingProtocols } from './port-protocol-clash.ts';

export const DUPLICATE_MERGE_KEY: readonly Entry[] = [
  {
    code: 'duplicate-merge-key',
    title: 'Two items share a merge key',
    explanation:
      'A merge takes items with the same key for the same item, so any patch leaves only one of them. Give each its own key, or use a JSON patch.',
    messages: { server: ['duplicate entries for key'] },
    example: () =>
      mergePatch(containerPatch('image: shop/api:2.0.0\n'), {
        'app.yaml': DEPLOYMENT.replace('        ports:', '        - {name: MODE, value: test}\n        ports:'),
      }),
  },
];

/** Ports are reported as `port-protocol-clash`, whose fix they need. */
export function collapsedItems({ merge, name, key, before, after }: RewrittenList): MergeFinding[] {
  const isPort = PORT_KEYS.includes(key);
  return [...itemsBy(before, key)].flatMap(([text, items]) => {
    const kept = itemsBy(after, key).get(text);
    if (items.length < 2 || !kept || kept.length >= new Set(items.map(fingerprintOf)).size) return [];
    return warning(isPort ? 'port-protocol-clash' : 'duplicate-merge-key', {
      message: `Patching ${merge.name} leaves one of the ${items.length} items of ${name} with ${code(`${key}: ${text}`)}`,
      at: get(items.at(-1), key) as Node,
      label: `repeats a ${code(key)}`,
      why: `A patch merges every ${name} list of the resource, named in it or not. ${isPort ? HOW_PORTS_MERGE.kustomize : `Items with the same ${code(key)} become one.`}`,
      related: [{ at: headOf(merge.document), label: 'any strategic merge patch does this' }],
      notes: isPort ? noteOn('The items are', items.map(itemName)) : [],
      candidates: () => (isPort ? statingProtocols(items, () => 'TCP') : []),
    });
  });
}

export function clashingConstraints(list: ListSpot, step: MergeStep): MergeFinding[] {
  if (list.keys[0] !== 'topologyKey') return [];
  return clashesIn(list, 'whenUnsatisfiable', step).flatMap(({ text, lost, isDoubled, details }) => {
    if (lost === undefined && !isDoubled) return [];
    return warning('duplicate-merge-key', {
      ...details,
      message: `${list.merge.name} ${lost === undefined ? 'gains a second' : 'loses a'} constraint on ${code(text)}`,
      why: 'kubectl tells these apart by `topologyKey` alone, whatever their `whenUnsatisfiable`.',
    });
  });
}
