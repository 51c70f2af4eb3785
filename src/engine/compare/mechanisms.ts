// How a patch went about its change, read from what the patch algorithms recorded.

import { type Address, addressOf, isAtOrBelow, itemsByLabel } from '../derive/address.ts';
import { placeName, shortName } from '../derive/address-words.ts';
import { memoize } from '../memoize.ts';
import type { ListMerge, OperationRun, ReplaceReason } from '../patch/records.ts';
import { withoutBookkeeping } from '../resource/bookkeeping.ts';
import { code, listed } from '../words.ts';
import { get, getIn, type Node, textOf } from '../yaml/node.ts';
import { takeoversOf } from './apply.ts';
import type { Effect } from './run-patches.ts';

export interface Mechanism {
  /** The list or map concerned. */
  readonly address: Address;
  /** Follows "it": "merges `containers` by `name`". */
  readonly text: string;
  /** Whatever was there is gone, unless the patch repeats it. */
  readonly overwrites?: boolean;
  /** It changes who owns the place, and does not decide its value. */
  readonly isTakeover?: boolean;
}

export const mechanismsOf = memoize(({ before, change, accepted, applied }: Effect): readonly Mechanism[] => {
  const mechanisms = [
    ...(change.operations ?? []).flatMap(operationMechanisms),
    ...(change.lists ?? []).map((merge) => listMechanism(merge, before, applied ? WHY_ATOMIC : WHY_REPLACED)),
    ...(applied?.atomicMaps ?? []).map(
      (address): Mechanism => ({ address, text: `replaces all of ${shortName(address)}, ${ATOMIC}`, overwrites: true }),
    ),
  ];
  // A list is recorded when it is finished, but reads better before those inside it.
  if (change.lists) mechanisms.sort((a, b) => a.address.length - b.address.length);
  for (const { manager, addresses } of applied && accepted ? takeoversOf(accepted) : []) {
    const fields = listed(addresses.map((address) => placeName(address)));
    mechanisms.push({
      address: addresses[0] as Address,
      text: `takes ${fields} from ${code(manager)}`,
      isTakeover: true,
    });
  }
  return [...new Map(mechanisms.map((mechanism) => [mechanism.text, mechanism])).values()];
});

/** The mechanism that decided what became of a place. */
export function mechanismAt(effect: Effect, address: Address): Mechanism | undefined {
  const above = mechanismsOf(effect).filter(
    (mechanism) => !mechanism.isTakeover && isAtOrBelow(address, mechanism.address),
  );
  return (
    above.find((mechanism) => mechanism.overwrites) ??
    above.toSorted((a, b) => a.address.length - b.address.length).at(-1)
  );
}

/** Whether an operation puts a new item into a list, so that its last step names no existing one. */
export function inserts({ operation, path }: OperationRun): boolean {
  return typeof path.at(-1) === 'number' && ['add', 'copy', 'move'].includes(operation.op);
}

function operationMechanisms(run: OperationRun): Mechanism[] {
  const { operation, path, createdParent } = run;
  const before = run.before.kind === 'map' ? withoutBookkeeping(run.before) : run.before;
  const address = addressOf(before, path);
  const mechanisms = path.flatMap((position, depth): Mechanism[] => {
    if (typeof position !== 'number') return [];
    const list = address.slice(0, depth);
    const name = shortName(list);
    if (depth < path.length - 1 || !inserts(run)) {
      const item = shortName(address.slice(0, depth + 1));
      return [{ address: list, text: `addresses ${name} by position, where ${position} is ${item}` }];
    }
    const text = operation.path.endsWith('/-') ? `appends to ${name}` : `inserts at position ${position} of ${name}`;
    return [{ address: list, text }];
  });

  const old = getIn(before, path);
  if (operation.op === 'test') mechanisms.push({ address, text: `tests ${placeName(address)}` });
  else if (createdParent) {
    const parent = address.slice(0, createdParent.length);
    mechanisms.push({
      address: parent,
      text: `creates ${shortName(parent)} with \`createParent\`, which the real tools ignore`,
    });
  } else if (operation.op === 'add' && !inserts(run) && old && old.kind !== 'scalar') {
    mechanisms.push({
      address,
      text: `overwrites all of ${shortName(address)}, as \`add\` does to a key that exists`,
      overwrites: true,
    });
  } else if (operation.op === 'replace' && old && old.kind !== 'scalar') {
    mechanisms.push({ address, text: `replaces all of ${shortName(address)}`, overwrites: true });
  }
  return mechanisms;
}

const WHY_REPLACED: Record<ReplaceReason, (kind: string) => string> = {
  'no-merge-key': () => 'because it has no merge key',
  'unknown-field': () => 'because the schema has no such field',
  'unknown-kind': (kind) => `because no schema describes ${code(kind)}`,
  directive: () => 'as `$patch: replace` asks',
  'merge-patch': () => 'because a merge patch never looks inside a list',
};

const ATOMIC = 'because it is atomic, and so owned as a whole';

const WHY_ATOMIC: typeof WHY_REPLACED = { ...WHY_REPLACED, 'no-merge-key': () => ATOMIC };

function listMechanism(
  { path, before, after, outcome }: ListMerge,
  resource: Node,
  reasons: typeof WHY_REPLACED,
): Mechanism {
  const address = addressOf(resource, path);
  const name = shortName(address);
  if (!before) return { address, text: `creates ${name}` };
  if (outcome.how === 'merged') {
    const how = outcome.keys.length > 0 ? `by ${listed(outcome.keys.map(code))}` : 'as a set';
    const [[oldFirst], [first]] = [itemsByLabel(before).keys(), itemsByLabel(after ?? before).keys()];
    const overtakes = first !== undefined && first !== oldFirst && after && itemsByLabel(after).has(oldFirst ?? '');
    return { address, text: `merges ${name} ${how}${overtakes ? `, and puts ${code(first)} first` : ''}` };
  }
  const why = reasons[outcome.why](textOf(get(resource, 'kind')));
  return { address, text: `replaces all of ${name}, ${why}`, overwrites: true };
}
