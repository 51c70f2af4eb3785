// Finds what a patch drops from a resource although nobody asked for that.
//
// A place has a key that stays the same in the other patches' runs and in variants of the resource. That lets one patch
// show what another one means: a list that is written out without `a` loses nothing if the JSON patch removes `a`.

import { type Address, addressedChildren, labelOf, lookUp } from '../derive/address.ts';
import { fingerprintOf, innerName, namingField } from '../derive/match-items.ts';
import { groupBy } from '../group.ts';
import { memoize } from '../memoize.ts';
import { sameValue } from '../yaml/equal.ts';
import { childrenOf, entriesOf, get, getIn, isNull, type ListNode, type Node, type Span } from '../yaml/node.ts';
import { isDefault } from './on-cluster.ts';
import { requestsOf } from './requests.ts';
import type { Effect } from './run-patches.ts';

/** A part of the resource as it was before the patch. */
interface Part {
  readonly address: Address;
  readonly key: string;
  readonly node: Node;
  /** Whether the patch removes it, or something around it, by name. */
  readonly isNamed: boolean;
}

/** The changes that patches spell out, by the key of their place. */
interface Explicit {
  /** The outermost parts that are removed by name, and the keys of all the leaves that are. */
  readonly removedParts: readonly Part[];
  readonly removed: Set<string>;
  /** The identity that each item has after it was edited in place. An Ingress rule with another `host` has a new one. */
  readonly edited: Map<string, string>;
}

export interface Losses {
  /** The outermost places that are gone, except for what some patch removes by name. */
  readonly dropped: readonly Address[];
  /** Items that another patch edits, and that this one leaves beside a new item, as a changed merge key does. */
  readonly notEdited: readonly Address[];
  /** What another patch removes by name, and this merge only leaves out, which keeps it. */
  readonly notRemoved: readonly Address[];
}

export function lossesOf(effect: Effect, others: readonly Effect[]): Losses {
  const explicit = [effect, ...others].map(explicitIn);
  const isMeantToGo = ({ key }: Part): boolean => explicit.some(({ removed }) => removed.has(key));
  const editsOf = (some: readonly Effect[]): Explicit['edited'] =>
    new Map(some.flatMap((one) => [...explicitIn(one).edited]));
  const { dropped } = compareParts(effect, editsOf([effect, ...others]));
  // A merge can edit an item by accident, as when 53/UDP merges into 53/TCP. Only a JSON patch shows that it was meant.
  const { notEdited } = compareParts(effect, editsOf(others.filter(({ change }) => change.operations)));
  const { patch, after } = effect;
  const isOnlyLeftOut = ({ address, node }: Part): boolean => {
    // The outermost list around the part. Without one the index is -1, which gives the map that holds it.
    const holder = address.slice(
      0,
      address.findIndex((step) => typeof step !== 'string'),
    );
    return !!lookUp(patch, holder) && !lookUp(patch, address) && sameValue(lookUp(after, address), node);
  };
  const removedByOthers = patch?.kind === 'map' ? others.flatMap((other) => explicitIn(other).removedParts) : [];
  return {
    dropped: dropped.filter(({ leaves }) => !leaves.every(isMeantToGo)).map(({ part }) => part.address),
    notEdited,
    notRemoved: [...new Map(removedByOthers.filter(isOnlyLeftOut).map(({ key, address }) => [key, address])).values()],
  };
}

const explicitIn = memoize((effect: Effect): Explicit => {
  const { dropped, edited } = compareParts(effect, new Map());
  const named = dropped.flatMap(({ leaves }) => leaves.filter(({ isNamed }) => isNamed));
  const removedParts = dropped.map(({ part }) => part).filter(({ isNamed }) => isNamed);
  return { removedParts, removed: new Set(named.map(({ key }) => key)), edited };
});

interface Comparison {
  readonly dropped: { readonly part: Part; readonly leaves: readonly Part[] }[];
  readonly edited: Explicit['edited'];
  readonly notEdited: Address[];
}

function compareParts(effect: Effect, knownEdits: Explicit['edited']): Comparison {
  const named = new Set(requestsOf(effect).removals.map(spanKey));
  const removals = new Set(requestsOf(effect).removals);
  const replacements = replacementsIn(effect);
  const found: Comparison = { dropped: [], edited: new Map(), notEdited: [] };

  const partsIn = ({ address, key, node, isNamed }: Part): Part[] => {
    const itemKeys = node.kind === 'list' ? keysOfItems(node) : [];
    return addressedChildren(node).map(([step, child], index) => ({
      address: [...address, step],
      key: key + JSON.stringify(itemKeys[index] ?? step),
      node: child,
      isNamed: isNamed || (child.source ? named.has(spanKey(child)) : removals.has(child)),
    }));
  };
  const leavesOf = (part: Part): Part[] => {
    if (childrenOf(part.node).length > 0) return partsIn(part).flatMap(leavesOf);
    if (effect.accepted && isDefault(part.node, part.address)) return [];
    // kustomize drops these two on its own, and they hold nothing.
    return isNull(part.node) || part.key === '"metadata""annotations"' ? [] : [part];
  };

  const successorsOf = (parts: readonly Part[], { items }: ListNode): (Node | undefined)[] => {
    const successors: (Node | undefined)[] = parts.map(() => undefined);
    const free = new Set(items.keys());
    const pairBy = (ofOld: (part: Part) => string | undefined, ofNew: (item: Node) => string): void => {
      const waiting = groupBy([...free].reverse(), (position) => ofNew(items[position] as Node));
      parts.forEach((part, index) => {
        const position = successors[index] ? undefined : waiting.get(ofOld(part) as string)?.pop();
        if (position !== undefined && free.delete(position)) successors[index] = items[position];
      });
    };
    // An item that is edited in place keeps its span.
    pairBy(({ node }) => replacements.get(spanKey(node)) ?? spanKey(node), spanKey);
    parts.forEach(({ key, node }, index) => {
      const successor = successors[index];
      if (successor && !sameValue(node, successor)) found.edited.set(key, identityOf(successor));
    });
    pairBy(({ node }) => fingerprintOf(node), fingerprintOf);
    pairBy(({ key }) => knownEdits.get(key), identityOf);
    pairBy(({ node }) => identityOf(node), identityOf);
    const added = new Set([...free].map((position) => identityOf(items[position] as Node)));
    parts.forEach(({ address, key, node }, index) => {
      if (added.has(knownEdits.get(key) as string) && sameValue(node, successors[index])) found.notEdited.push(address);
    });
    return successors;
  };

  const visit = (part: Part, after: Node | undefined): void => {
    const { node } = part;
    if (node === after || (node.kind === 'scalar' && after)) return;
    if (after?.kind !== node.kind || after.kind === 'scalar') {
      found.dropped.push({ part, leaves: leavesOf(part) });
      return;
    }
    const parts = partsIn(part);
    const successors =
      after.kind === 'list' ? successorsOf(parts, after) : entriesOf(node).map(([{ text }]) => get(after, text));
    for (const [index, inner] of parts.entries()) visit(inner, successors[index]);
  };
  visit({ address: [], key: '', node: effect.before, isNamed: named.has(spanKey(effect.before)) }, effect.after);
  return found;
}

function spanKey({ source, start, end }: Span): string {
  return `${source?.file} ${start} ${end}`;
}

/** For each value that `replace` was aimed at, the value that stands in its place in the end. Both by span. */
function replacementsIn({ change }: Effect): ReadonlyMap<string, string> {
  const last = new Map<string, string>();
  for (const { operation, replaced, after, path } of (change.operations ?? []).toReversed()) {
    const value = operation.op === 'replace' && getIn(after, path);
    if (replaced && value) last.set(spanKey(replaced), last.get(spanKey(value)) ?? spanKey(value));
  }
  return last;
}

/** A label alone would take an autoscaler's `cpu` and `memory` metrics for one item, since both are `type: Resource`. */
function identityOf(item: Node): string {
  return (namingField(item) ?? 'type') === 'type' ? `${labelOf(item)} ${innerName(item)}` : labelOf(item);
}

/** Items that share an identity, as RBAC rules often do, are told apart by all that they hold. */
function keysOfItems({ items }: ListNode): string[] {
  const namesakes = groupBy(items, identityOf);
  return items.map((item) => (namesakes.get(identityOf(item))?.length === 1 ? identityOf(item) : fingerprintOf(item)));
}
