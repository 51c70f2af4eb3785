// Items that share a merge key, and become one.

import { fingerprintOf } from '../../../derive/match-items.ts';
import { nameOf } from '../../../resource/identity.ts';
import { builtinKind } from '../../../resource/kind-schema.ts';
import type { FieldSchema } from '../../../schema/schema.ts';
import { code, listed } from '../../../words.ts';
import { addEntry, type Edit } from '../../../yaml/edit/index.ts';
import { entriesOf, get, itemsOf, listNode, type Node, textOf } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import type { Candidate } from '../../finding.ts';
import type { Explanation, Fault, FaultContext, Merge } from './fault.ts';
import { asJsonPatch } from './keep-items.ts';
import { intended, itemName } from './pairing.ts';
import { directiveOf, type ListSpot, type MapSpot, positionsBy } from './patch-walk.ts';

/** The second half of an item's identity, which kubectl's merge ignores, and its default. */
const SECOND_KEYS = new Map([
  ['port', { second: 'protocol', fallback: 'TCP' }],
  ['containerPort', { second: 'protocol', fallback: 'TCP' }],
  ['topologyKey', { second: 'whenUnsatisfiable', fallback: '' }],
]);

function itemsWith(list: Node | undefined, key: string, text: string): Node[] {
  return (positionsBy(list, key).get(text) ?? []).map((index) => itemsOf(list)[index] as Node);
}

function withProtocols(items: readonly Node[]): Edit[] {
  return items.flatMap((item) =>
    item.kind === 'map' && !get(item, 'protocol') ? addEntry(item, 'protocol', 'TCP') : [],
  );
}

function protocolsSpeltOut(items: readonly Node[]): Candidate {
  return candidate('Write `protocol: TCP` where it is left out', withProtocols(items));
}

const HOW_PORTS_MERGE = {
  kubectl: 'kubectl tells ports apart by number alone, whatever their protocol.',
  kustomize: 'kustomize tells ports apart by number and `protocol`, and does not know that no protocol means TCP.',
};

export function portClash(list: ListSpot, merge: Merge): Fault[] {
  const [key = ''] = list.keys;
  const identity = SECOND_KEYS.get(key);
  if (!identity) return [];
  const { second, fallback } = identity;
  const variantOf = (item: Node): string => textOf(get(item, second)) || fallback;
  const isPort = second === 'protocol';
  return [...positionsBy(list.patch, key).keys()].flatMap((text) => {
    const [old = [], own = [], result = []] = [list.before, list.patch, list.after].map((side) =>
      itemsWith(side, key, text),
    );
    const deletion = own.find(directiveOf);
    if (deletion) return directiveOf(deletion) === 'delete' && isPort ? portNotDeleted(deletion, list, merge) : [];
    // An item that gives no protocol, and no name of its own, edits whichever port has its number.
    const isEdit = (item: Node): boolean =>
      !get(item, second) &&
      old.some((was) => !get(item, 'name') || textOf(get(was, 'name')) === textOf(get(item, 'name')));
    const wanted = new Set([...old, ...own.filter((item) => !isEdit(item))].map(variantOf));
    const lost = [...wanted].filter((variant) => !result.some((item) => variantOf(item) === variant));
    const isDoubled = merge.tool === 'kustomize' && result.length > wanted.size;
    const isIgnored = own.some((item) => !result.some((kept) => holds(kept, item, second)));
    if (lost.length === 0 && !isDoubled && !(isPort && isIgnored)) return [];
    const item = own[0] as Node;
    const isSwitch = merge.tool === 'kubectl' && own.length === 1 && old.length === 1 && haveOneName(old[0], item);
    const resource = nameOf(merge.resource.node);
    const explain = (context: FaultContext): Explanation => ({
      severity: isSwitch ? 'note' : 'warning',
      message:
        lost.length > 0
          ? `${resource} loses ${isPort ? `port ${text}/${lost[0]}` : `a constraint on ${code(text)}`}`
          : isDoubled
            ? `${resource} ends up with port ${text} twice`
            : `This change to port ${text} of ${resource} is lost`,
      label: `shares its ${code(key)} with another item`,
      why: isPort
        ? HOW_PORTS_MERGE[merge.tool]
        : `kubectl tells these apart by ${code(key)} alone, whatever their ${code(second)}.`,
      related: [...old, ...own.slice(1)].map((other) => ({ at: get(other, key) ?? other, label: variantOf(other) })),
      notes: merge.tool === 'kubectl' ? [`kustomize goes by ${code(second)} too, where each item has one.`] : [],
      candidates: () =>
        merge.tool === 'kustomize'
          ? [protocolsSpeltOut([...own, ...old]), ...asJsonPatch(list, context, byBothKeys(key, variantOf))]
          : asJsonPatch(list, context, byBothKeys(key, variantOf)),
    });
    return { code: isPort ? 'port-protocol-clash' : 'duplicate-merge-key', at: get(item, key) ?? item, explain };
  });
}

function portNotDeleted(item: Node, list: ListSpot, merge: Merge): Fault[] {
  const [key = ''] = list.keys;
  const [old = [], result = []] = [list.before, list.after].map((side) => itemsWith(side, key, textOf(get(item, key))));
  const protocolOf = (port: Node): string => textOf(get(port, 'protocol')) || 'TCP';
  const isNamed = (port: Node): boolean => !get(item, 'protocol') || protocolOf(port) === protocolOf(item);
  const bystanders = old.filter((port) => !isNamed(port));
  const stays = old.some(isNamed) && result.length >= old.length;
  if (!stays && result.length >= bystanders.length) return [];
  const at = get(item, key) as Node;
  const explain = (context: FaultContext): Explanation => ({
    severity: 'warning',
    message: stays
      ? `Port ${textOf(at)} of ${nameOf(merge.resource.node)} is not deleted`
      : `This deletes port ${textOf(at)}/${protocolOf(bystanders[0] as Node)} of ${nameOf(merge.resource.node)} too`,
    label: stays ? 'matches no item' : 'matches every protocol',
    why: HOW_PORTS_MERGE[merge.tool],
    candidates: () => [
      ...(stays ? [protocolsSpeltOut([item, ...old])] : []),
      ...asJsonPatch(list, context, byBothKeys(key, protocolOf)),
    ],
  });
  return [{ code: 'port-protocol-clash', at, explain }];
}

function haveOneName(a: Node | undefined, b: Node): boolean {
  return get(b, 'name') !== undefined && textOf(get(a, 'name')) === textOf(get(b, 'name'));
}

function holds(kept: Node, item: Node, except: string): boolean {
  return entriesOf(item).every(
    ([{ text }, value]) => text === except || !intended(undefined, value) || textOf(get(kept, text)) === textOf(value),
  );
}

function byBothKeys(key: string, variantOf: (item: Node) => string): (list: ListSpot) => Node {
  return ({ before, patch }) => {
    const items = new Map<string, Node | undefined>();
    for (const item of [...itemsOf(before), ...patch.items]) {
      const identity = `${textOf(get(item, key))} ${variantOf(item)}`;
      items.set(identity, intended(items.get(identity), item));
    }
    return listNode(
      [...items.values()].filter((item) => item !== undefined),
      patch,
    );
  };
}

/** kustomize tidies every merged list of a resource that it patches, even one that the patch does not name. */
export function collateral({ parent }: MapSpot, merge: Merge): Fault[] {
  if (parent || merge.tool !== 'kustomize') return [];
  const faults: Fault[] = [];
  const visit = (before: Node, after: Node | undefined, name: string, field: FieldSchema | undefined): void => {
    if (before === after || !after || !field) return;
    for (const [{ text }, value] of entriesOf(before)) visit(value, get(after, text), text, field.field(text));
    const [key] = field.strategies.includes('merge') ? field.mergeKeys : [];
    if (!key || before.kind !== 'list') return;
    for (const text of positionsBy(before, key).keys()) {
      const [old, kept] = [itemsWith(before, key, text), itemsWith(after, key, text)];
      if (old.length === 1) visit(old[0] as Node, kept[0], name, field.items());
      else if (kept.length > 0 && kept.length < new Set(old.map(fingerprintOf)).size)
        faults.push(twins(old, key, name, merge));
    }
    const keyless = before.items.find((item) => item.kind === 'map' && item.keys.length > 0 && !get(item, key));
    if (keyless && itemsOf(after).length < before.items.length) faults.push(keylessOriginal(keyless, key, name, merge));
  };
  visit(merge.resource.node, merge.after, '', builtinKind(merge.resource.node));
  return faults;
}

function patchedBy({ document }: Merge): Explanation['related'] {
  return [{ at: document.keys[0] ?? document, label: 'any strategic merge patch does this' }];
}

function twins(items: readonly Node[], key: string, name: string, merge: Merge): Fault {
  const at = get(items.at(-1), key) as Node;
  const isPort = SECOND_KEYS.get(key)?.second === 'protocol';
  const explain = (): Explanation => ({
    severity: 'warning',
    message: `Patching ${nameOf(merge.resource.node)} leaves one of the ${items.length} items of ${code(name)} with ${code(`${key}: ${textOf(at)}`)}`,
    label: `repeats a ${code(key)}`,
    why: `A patch merges every ${code(name)} list of the resource, named in it or not. ${
      isPort ? HOW_PORTS_MERGE.kustomize : `Items with the same ${code(key)} become one.`
    }`,
    related: patchedBy(merge),
    notes: isPort ? [`The items are ${listed(items.map(itemName))}.`] : [],
    candidates: () => (isPort ? [protocolsSpeltOut(items)] : []),
  });
  return { code: isPort ? 'port-protocol-clash' : 'duplicate-merge-key', at, explain };
}

function keylessOriginal(item: Node, key: string, name: string, merge: Merge): Fault {
  const explain = (): Explanation => ({
    severity: 'warning',
    message: `This item has no ${code(key)}, so patching ${nameOf(merge.resource.node)} costs ${code(name)} some of its items`,
    label: `needs ${code(key)}`,
    why: `${code(name)} is merged by ${code(key)}, named in the patch or not. kustomize takes an item without one for a match of every other.`,
    related: patchedBy(merge),
  });
  return { code: 'missing-merge-key', at: entriesOf(item)[0]?.[0] ?? item, explain };
}
