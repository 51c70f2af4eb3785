// A merge puts the items that the patch names first. In a few lists, that changes what the pod does.

import { pointerTo } from '../../../patch/pointer.ts';
import { nameOf } from '../../../resource/identity.ts';
import { changesByLineage } from '../../../trace/steps.ts';
import { code, listed } from '../../../words.ts';
import { insertItem } from '../../../yaml/edit/index.ts';
import { get, itemsOf, type Node, textOf } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import type { Candidate } from '../../finding.ts';
import type { Explanation, Fault, FaultContext, Merge } from './fault.ts';
import { type ListSpot, positionsBy, sameListIn } from './patch-walk.ts';

const RULE = 'A merge puts the items that the patch names ahead of the others.';

function namesIn(list: Node | undefined): string[] {
  return [...positionsBy(list, 'name').keys()];
}

export function reordered(list: ListSpot, merge: Merge): Fault[] {
  if (list.keys[0] !== 'name' || !list.before || !list.after) return [];
  if (list.key.text === 'env') return usedTooEarly(list, merge);
  return list.key.text === 'initContainers' || list.key.text === 'containers' ? overtaking(list, merge) : [];
}

function referencesIn(variable: Node | undefined): string[] {
  return Array.from(textOf(get(variable, 'value')).matchAll(/\$\$|\$\(([^()]+)\)/g)).flatMap(([, name]) => name ?? []);
}

function usedTooEarly(list: ListSpot, merge: Merge): Fault[] {
  const [old, own, now] = [list.before, list.patch, list.after].map((side) => positionsBy(side, 'name'));
  const place = (positions: typeof now, name: string): number => positions?.get(name)?.[0] ?? Number.POSITIVE_INFINITY;
  const uses = (name: string): string[] => referencesIn(itemsOf(list.after)[place(now, name)]);
  const overtaken = (name: string): string[] =>
    uses(name).filter(
      (used) => !own?.has(used) && place(old, used) < place(old, name) && place(now, used) > place(now, name),
    );
  const user = namesIn(list.patch).find((name) => overtaken(name).length > 0);
  if (!user) return [];
  const explain = (context: FaultContext): Explanation => {
    // A Set visits what is added to it on the way, so this takes in what those variables use in turn.
    const needed = new Set(namesIn(list.patch).flatMap(overtaken));
    for (const name of needed) for (const used of uses(name)) if (old?.has(used)) needed.add(used);
    const [used = ''] = overtaken(user);
    return {
      severity: 'warning',
      message: `${code(user)} now comes before ${code(used)}, which it refers to, in ${nameOf(merge.resource.node)}`,
      label: 'moves to the front',
      why: `${RULE} Kubernetes expands ${code(`$(${used})`)} only from a variable that is defined earlier.`,
      related: [{ at: get(itemsOf(list.before)[place(old, used)], 'name') as Node, label: 'now defined too late' }],
      candidates: () => namedFirst(list, [...needed], context),
    };
  };
  return [{ code: 'list-reordered', at: get(itemsOf(list.patch)[place(own, user)], 'name') as Node, explain }];
}

function overtaking(list: ListSpot, merge: Merge): Fault[] {
  const [old, own, now] = [namesIn(list.before), namesIn(list.patch), namesIn(list.after)];
  const isInit = list.key.text === 'initContainers';
  const rank = (name: string): number => (old.includes(name) ? old.indexOf(name) : old.length);
  const passed = (name: string): string[] =>
    old.filter((other) => !own.includes(other) && rank(other) < rank(name) && now.indexOf(other) > now.indexOf(name));
  const mover = own.find((name) => now.includes(name) && passed(name).length > 0);
  if (!mover || (!isInit && now[0] === old[0])) return [];
  const item = list.items.find(({ patch }) => textOf(get(patch, 'name')) === mover);
  // One with no image is there by mistake, and is told as such.
  if (!get(item?.after, 'image') && !item?.before) return [];
  const explain = (context: FaultContext): Explanation | undefined => {
    const counting = isInit ? undefined : laterUseOfPosition(list, merge, context);
    const isNew = !old.includes(mover);
    // Every patch of a second container moves it, and mostly to no effect.
    if (!isInit && !isNew && !counting) return undefined;
    return {
      severity: isInit || (isNew && counting) ? 'warning' : 'note',
      message: `${code(mover)} now ${isInit ? 'runs' : 'comes'} before ${listed(passed(mover).map(code))} in ${nameOf(merge.resource.node)}`,
      label: 'moves to the front',
      why: `${RULE} ${
        isInit
          ? 'Init containers run one after another, in the order of the list.'
          : 'The first container is the default of `kubectl logs` and `exec`, and the one that `/containers/0` names.'
      }`,
      related: counting ? [{ at: counting, label: 'counts in the new order' }] : [],
      candidates: () => namedFirst(list, [...new Set(own.flatMap(passed))], context),
    };
  };
  return [{ code: 'list-reordered', at: get(item?.patch, 'name') as Node, explain }];
}

/** The `path` of a JSON patch that runs afterwards, and reaches into the list by position. */
function laterUseOfPosition({ path }: ListSpot, { resource, lists }: Merge, { trace }: FaultContext): Node | undefined {
  const changes = changesByLineage(trace).get(resource.lineage) ?? [];
  const later = changes.slice(changes.findIndex(({ change }) => change.lists === lists) + 1);
  const runs = later.flatMap(({ change }) => change.operations ?? []);
  return get(runs.find(({ operation }) => operation.path.startsWith(`${pointerTo(path)}/0/`))?.operation.node, 'path');
}

/** Only where every target has these items: another would gain an empty one. */
function namedFirst(list: ListSpot, names: readonly string[], { merges }: FaultContext): Candidate[] {
  const old = namesIn(list.before);
  const missing = old.filter((name) => names.includes(name) && !positionsBy(list.patch, 'name').has(name));
  const hasAll = (merge: Merge): boolean =>
    missing.every((name) => positionsBy(sameListIn(merge, list)?.before, 'name').has(name));
  if (!merges.every(hasAll)) return [];
  const edits = missing.map((name) => {
    const isEarlier = (item: Node): boolean => old.slice(0, old.indexOf(name)).includes(textOf(get(item, 'name')));
    const position = list.patch.items.findIndex((item) => !isEarlier(item));
    return insertItem(list.patch, position < 0 ? list.patch.items.length : position, { name });
  });
  return [candidate(`Keep the order by naming ${listed(missing.map(code))} in the patch`, edits)];
}
