import { type Address, addressedChildren, addressKey, addressOf, lookUp } from '../derive/address.ts';
import { placeName, shortName } from '../derive/address-words.ts';
import { differencesBetween } from '../derive/differences.ts';
import { parsePointer } from '../patch/pointer.ts';
import type { OperationRun } from '../patch/records.ts';
import { listed, sentence } from '../words.ts';
import { sameValue } from '../yaml/equal.ts';
import type { Node } from '../yaml/node.ts';
import { inserts, mechanismAt } from './mechanisms.ts';
import type { ComparedPatch, Effect } from './run-patches.ts';

export type VerdictKind = 'works' | 'fails' | 'loses-data' | 'wrong-item' | 'adds-extras';

export interface Verdict {
  readonly kind: VerdictKind;
  /** One sentence, or none where there is nothing to add. */
  readonly detail: string;
}

/** What the patches do to the resource as it is written, which is all that we know of what their author wants. */
export interface Intent {
  /** Missing where this patch fails there. */
  readonly own: Effect | undefined;
  readonly all: readonly Effect[];
}

/** Whether a patch does to a variant what it was meant to. */
export function judge({ result, effect }: ComparedPatch, intent: Intent): Verdict {
  if (!effect) return { kind: 'fails', detail: result.explain()[0]?.message ?? result.stderr.trim() };
  const astray = intent.own && misdirection(intent.own, effect);
  if (astray) return { kind: 'wrong-item', detail: sentence(astray) };

  const differences = differencesBetween(effect.before, effect.after);
  const lost = differences.filter(({ kind, address }) => kind === 'removed' && !isMeantToGo(address, effect, intent));
  if (lost.length > 0)
    return {
      kind: 'loses-data',
      detail: sentence(
        `drops ${places(
          lost.map(({ address }) => address),
          'from',
        )}`,
      ),
    };

  const { own } = intent;
  const extras = differences.flatMap((found) =>
    own && found.kind === 'added' ? broughtBack(found.address, found.after, own) : [],
  );
  if (extras.length > 0) return { kind: 'adds-extras', detail: sentence(`brings back ${places(extras)}`) };

  const reordered = differences.filter(({ kind }) => kind === 'reordered').map(({ address }) => shortName(address));
  const remarks = [
    reordered.length > 0 && `reorders ${listed(reordered)}`,
    effect.change.operations?.some((run) => run.createdParent) &&
      'only through `createParent`, which the real tools ignore',
  ];
  return { kind: 'works', detail: remarks.flatMap((remark) => (remark ? sentence(remark) : [])).join(' ') };
}

function places(addresses: readonly Address[], preposition?: string): string {
  const parents = new Set(addresses.map((address) => addressKey(address.slice(0, -1))));
  // Neighbours name their parent once: "`a` and `b` in `env`".
  return listed(
    addresses.map((address, index) =>
      parents.size === 1 && index < addresses.length - 1 ? shortName(address) : placeName(address, preposition),
    ),
  );
}

/** Whether a position led an operation to another item than it does in the resource as written. */
function misdirection(meant: Effect, actual: Effect): string | undefined {
  const reached = (run: OperationRun): Address => [
    ...addressOf(run.before, inserts(run) ? run.path.slice(0, -1) : run.path),
    ...addressOf(run.before, parsePointer(run.operation.from ?? '')),
  ];
  for (const [index, run] of (actual.change.operations ?? []).entries()) {
    const model = meant.change.operations?.[index];
    if (!model || run.operation.op === 'test') continue;
    const [wanted, got] = [reached(model), reached(run)];
    const depth = got.findIndex(
      (step, at) => typeof step !== 'string' && addressKey([step]) !== addressKey(wanted.slice(at, at + 1)),
    );
    if (depth < 0) continue;
    const verb = run.operation.op === 'remove' && depth === got.length - 1 ? 'removes' : 'changes';
    return `${verb} ${shortName(got.slice(0, depth + 1))} instead of ${shortName(wanted.slice(0, depth + 1))}`;
  }
  return undefined;
}

/** What goes with an overwritten list or map is meant to go only if one of the patches removes it by name. */
function isMeantToGo(address: Address, effect: Effect, { own, all }: Intent): boolean {
  const removes = ({ before, after }: Effect): boolean => !!lookUp(before, address) && !lookUp(after, address);
  const removesByName = (some: Effect): boolean => removes(some) && !mechanismAt(some, address)?.overwrites;
  return own ? removes(own) && all.some(removesByName) : removesByName(effect);
}

/** The parts of an addition that are only a copy of the resource as written. */
function broughtBack(address: Address, node: Node, own: Effect): Address[] {
  const old = lookUp(own.before, address);
  if (!old) return [];
  if (typeof address.at(-1) !== 'string') return [address];
  if (node.kind === 'scalar') return sameValue(old, node) ? [address] : [];
  return addressedChildren(node).flatMap(([step, child]) => broughtBack([...address, step], child, own));
}
