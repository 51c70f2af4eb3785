import type { Result } from '../api.ts';
import { fieldErrorText } from '../cluster/api/field-error.ts';
import { parseQuantity } from '../cluster/api/quantity.ts';
import { withoutServerMetadata } from '../cluster/api/server-metadata.ts';
import {
  type Address,
  addressedChildren,
  addressKey,
  addressOf,
  itemsByLabel,
  labelOf,
  lookUp,
} from '../derive/address.ts';
import { placeName, shortName } from '../derive/address-words.ts';
import { type Difference, differencesBetween } from '../derive/differences.ts';
import { groupBy } from '../group.ts';
import { PATCH_FILE } from '../input.ts';
import { parsePointer } from '../patch/pointer.ts';
import type { OperationRun } from '../patch/records.ts';
import { lenienciesIn } from '../patch/strict-json-patch.ts';
import { code, listed, sentence } from '../words.ts';
import { sameValue } from '../yaml/equal.ts';
import { childrenOf, entriesOf, get, isNull, itemsOf, type Node, textOf } from '../yaml/node.ts';
import { toPlain } from '../yaml/plain.ts';
import { type Losses, lossesOf } from './losses.ts';
import { inserts } from './mechanisms.ts';
import { conflictsIn } from './on-cluster.ts';
import { requestsOf } from './requests.ts';
import type { ComparedPatch, Effect } from './run-patches.ts';
import type { Variant } from './variants.ts';

export type VerdictKind =
  | 'fails'
  | 'conflicts'
  | 'wrong-item'
  | 'loses-data'
  | 'loses-change'
  | 'adds-extras'
  | 'warns'
  | 'lenient'
  | 'changes-nothing'
  | 'invalid-resource'
  | 'unchecked'
  | 'works';

export interface Verdict {
  readonly kind: VerdictKind;
  /** A sentence or two, or none where there is nothing to add. */
  readonly detail: string;
}

/** What the patches do to the resource as it is written. That is all that we know of what their author wants. */
export interface Intent {
  /** What this patch does. Missing where it fails. */
  readonly own: Effect | undefined;
  readonly all: readonly Effect[];
}

interface Case extends Intent {
  readonly result: Result;
  readonly effect: Effect;
  readonly losses: Losses;
  /** Missing for the resource as it is written. */
  readonly variant: Variant | undefined;
}

/** Each check says what went wrong, if anything did. The first that does gives the verdict. */
const CHECKS: readonly (readonly [VerdictKind, (judged: Case) => string | undefined])[] = [
  ['fails', needsCreateParent],
  ['wrong-item', wrongPosition],
  ['wrong-item', wrongNamesake],
  ['loses-data', lostData],
  ['loses-change', lostChange],
  ['loses-change', undoneByServer],
  ['adds-extras', extras],
  ['warns', warning],
  ['lenient', leniency],
  ['changes-nothing', noChange],
  ['invalid-resource', oldFaults],
  ['unchecked', unchecked],
];

/** Whether a patch does what it was meant to, on the resource as it is written or on a variant of it. */
export function judge({ result, effect }: ComparedPatch, intent: Intent, variant?: Variant): Verdict {
  if (!effect) return refusalOf(result);
  const judged = { ...intent, result, effect, variant, losses: lossesOf(effect, intent.all) };
  for (const [kind, check] of CHECKS) {
    const problem = check(judged);
    if (problem) return { kind, detail: sentence(problem) };
  }
  return { kind: 'works', detail: remarksOn(judged) };
}

function refusalOf(result: Result): Verdict {
  const { cluster } = result.trace;
  const conflicts = conflictsIn(cluster);
  if (conflicts) return { kind: 'conflicts', detail: sentence(conflicts) };
  const diagnostics = result.explain();
  const detail = (diagnostics.find(({ severity }) => severity === 'error') ?? diagnostics[0])?.message;
  return { kind: cluster?.start?.exit ? 'invalid-resource' : 'fails', detail: detail ?? result.stderr.trim() };
}

/** What a patch that works also does, which its author may not expect. */
function remarksOn({ effect, all }: Case): string {
  const differences = differencesBetween(effect.before, effect.after);
  const reordered = differences.filter(({ kind }) => kind === 'reordered').map(({ address }) => shortName(address));
  // Only a JSON patch shows whether an item with a new merge key was meant to be new, or to change an old one.
  const isIntentKnown = all.some(({ change }) => change.operations);
  const added = differences
    .filter(({ kind, address }) => !isIntentKnown && kind === 'added' && resemblesOldItem(effect, address))
    .map(({ address }) => address);
  const remarks = [
    ...(added.length > 0 ? [`adds ${places(added, 'to')}, and keeps the items that were there`] : []),
    ...(reordered.length > 0 ? [`reorders ${listed(reordered)}`] : []),
  ];
  return remarks.map(sentence).join(' ');
}

/** Whether a new list item has a field in common with one that the list had, as two mounts of one volume do. */
function resemblesOldItem({ before, after }: Effect, address: Address): boolean {
  const fields = entriesOf(lookUp(after, address));
  return itemsOf(lookUp(before, address.slice(0, -1))).some((old) =>
    fields.some(([{ text }, value]) => sameValue(get(old, text), value)),
  );
}

function needsCreateParent({ effect, result }: Case): string | undefined {
  if (!effect.change.operations?.some((run) => run.createdParent)) return undefined;
  return `it needs \`createParent\`, which the real ${result.trace.tool} ignores`;
}

/** Whether a position in the varied list led an operation to another item than it does in the resource as written. */
function wrongPosition({ own, effect, variant }: Case): string | undefined {
  if (!own || !variant) return undefined;
  const depth = variant.address.length;
  const itemsReached = (run: OperationRun): Address[] =>
    [inserts(run) ? run.path.slice(0, -1) : run.path, parsePointer(run.operation.from ?? '')].map((path) =>
      addressOf(run.before, path.slice(0, depth + 1)),
    );
  for (const [index, run] of (effect.change.operations ?? []).entries()) {
    const model = own.change.operations?.[index];
    if (!model || run.operation.op === 'test') continue;
    for (const [pointer, got] of itemsReached(run).entries()) {
      const wanted = itemsReached(model)[pointer] as Address;
      const item = lookUp(run.before, got);
      if (typeof got[depth] !== 'object' || sameValue(item, lookUp(model.before, wanted))) continue;
      // Namesakes are numbered by position, so the item is called what it is called in the resource as written.
      const list = lookUp(model.before, wanted.slice(0, -1));
      const [label] = (list?.kind === 'list' && [...itemsByLabel(list)].find(([, old]) => sameValue(old, item))) || [];
      const verb = run.operation.op === 'remove' && run.path.length === depth + 1 ? 'removes' : 'changes';
      return `${verb} ${label === undefined ? shortName(got) : code(label)} instead of ${shortName(wanted)}`;
    }
  }
  return undefined;
}

/** Whether a merge key that two items share, as port 53 over TCP and UDP do, led a merge to the one that was not meant. */
function wrongNamesake({ effect, all }: Case): string | undefined {
  // Another merge by key can go wrong in the same way, so it does not show that the item was meant.
  const mergesByKey = ({ change }: Effect): boolean => !!change.lists?.some(({ outcome }) => outcome.how === 'merged');
  for (const { path, outcome, patch } of effect.change.lists ?? []) {
    const [key] = outcome.how === 'merged' ? outcome.keys : [];
    if (!key) continue;
    const address = addressOf(effect.before, path);
    const has = (resource: Node, item: Node): boolean =>
      itemsOf(lookUp(resource, address)).some((other) => sameValue(other, item));
    const changes = ({ before, after }: Effect, item: Node): boolean => has(before, item) && !has(after, item);
    for (const namesakes of groupBy(itemsOf(lookUp(effect.before, address)), (item) =>
      textOf(get(item, key)),
    ).values()) {
      const hit = namesakes.length > 1 && namesakes.find((item) => changes(effect, item));
      if (!hit) continue;
      const isMeant = (item: Node): boolean =>
        all.some((some) => changes(some, item) && !changes(some, hit)) &&
        !all.some((some) => !mergesByKey(some) && changes(some, hit) && !changes(some, item));
      // The patch's other fields tell too: `{port: 53, protocol: UDP}` is not meant for the TCP port.
      const written = itemsOf(patch).filter((item) => sameValue(get(item, key), get(hit, key)));
      const agreement = (item: Node): number =>
        written.flatMap(entriesOf).filter(([{ text }, value]) => sameValue(get(item, text), value)).length;
      const meant = namesakes.find(
        (item) => !changes(effect, item) && (isMeant(item) || agreement(item) > agreement(hit)),
      );
      if (meant)
        return `changes ${code(labelOf(hit))} instead of ${code(labelOf(meant))}, which has the same ${code(key)}`;
    }
  }
  return undefined;
}

function lostData({ losses }: Case): string | undefined {
  const lost = losses.dropped;
  return lost.length > 0 ? `drops ${places(lost, 'from')}` : undefined;
}

/** A strategic merge patch has these to say which resource it is for, and Compare applies it whatever they say. */
const IDENTITY = [['apiVersion'], ['kind'], ['metadata', 'name'], ['metadata', 'namespace']].map(addressKey);

function lostChange({ effect, all, losses }: Case): string | undefined {
  if (losses.notEdited.length > 0) return `adds a new item instead of changing ${places(losses.notEdited)}`;
  const why = effect.applied ? 'apply removes only what it alone owns' : 'a merge does not remove what it leaves out';
  if (losses.notRemoved.length > 0) return `keeps ${places(losses.notRemoved)}, since ${why}`;
  const isChangedBySome = (address: Address): boolean =>
    all.some(({ before, after }) => !sameValue(lookUp(before, address), lookUp(after, address)));
  const unmet = requestsOf(effect).unmet.filter(
    (address) => !IDENTITY.includes(addressKey(address)) || isChangedBySome(address),
  );
  return unmet.length > 0 ? `the result lacks its change to ${places(unmet)}` : undefined;
}

/** What the patch changes and the server then leaves as it was: `status`, an unknown field, a default that comes back. */
function undoneByServer({ effect }: Case): string | undefined {
  const { before, after, accepted } = effect;
  if (accepted?.sent.kind !== 'map') return undefined;
  const { removals } = requestsOf(effect);
  const isUndone = (difference: Difference): boolean => {
    const { address } = difference;
    const stored = lookUp(after, address);
    // A Secret's `stringData` is stored as `data`.
    if (address[0] === 'stringData' || !lookUp(after, address.slice(0, -1))) return false;
    // In a map of strings, a null that reaches the server becomes an empty string and removes nothing.
    if (difference.kind !== 'removed' && isNull(difference.after) && stored?.kind === 'scalar' && stored.text === '')
      return true;
    if (!sameValue(lookUp(before, address), stored)) return false;
    if (difference.kind === 'removed') return removals.includes(difference.before);
    // An added item may be stored under another label, if a default has joined its fields.
    if (difference.kind === 'added' && typeof address.at(-1) !== 'string') return address[0] === 'status';
    return !isEmpty(difference.after) && !isSameQuantity(difference.after, stored);
  };
  const undone = differencesBetween(before, withoutServerMetadata(accepted.sent)).filter(isUndone);
  const unknown = accepted.written.warnings.filter(({ text }) => text.startsWith('unknown field'));
  const lost =
    unknown.length > 0
      ? unknown.map(({ path }) => addressOf(accepted.sent, path))
      : undone.map(({ address }) => address);
  return lost.length > 0 ? `the server does not keep its change to ${places(lost)}` : undefined;
}

/** The server stores no empty value, since that means the same as none. */
function isEmpty(node: Node): boolean {
  return node.kind === 'scalar' ? !toPlain(node) : childrenOf(node).every(isEmpty);
}

function isSameQuantity(...nodes: [Node, Node | undefined]): boolean {
  const [one, other] = nodes.map((node) => parseQuantity(textOf(node)));
  return typeof one === 'object' && typeof other === 'object' && one.nanos === other.nanos;
}

function extras({ own, effect, variant }: Case): string | undefined {
  const added = variant && !lookUp(effect.before, variant.address) && lookUp(effect.after, variant.address);
  const copies = own && added ? broughtBack(variant.address, added, own) : [];
  return copies.length > 0 ? `brings back ${places(copies)}` : undefined;
}

/** The parts of an addition that are only a copy of the resource as written. */
function broughtBack(address: Address, node: Node, own: Effect): Address[] {
  const old = lookUp(own.before, address);
  if (!old) return [];
  if (typeof address.at(-1) !== 'string') return [address];
  if (node.kind === 'scalar') return sameValue(old, node) ? [address] : [];
  return addressedChildren(node).flatMap(([step, child]) => broughtBack([...address, step], child, own));
}

/** These rules see one patch alone. The checks above decide the same questions from all of them. */
const ALREADY_CHECKED = ['list-replaced', 'crd-list-replaced', 'add-overwrites', 'list-reordered', 'null-deletes'];

function warning({ result, variant }: Case): string | undefined {
  // A variant may lack the item that a patch deletes, and then there is rightly nothing to do.
  const ignored = variant ? [...ALREADY_CHECKED, 'delete-matches-nothing'] : ALREADY_CHECKED;
  return result
    .explain()
    .filter(({ severity, code }) => severity !== 'note' && !ignored.includes(code))
    .find((diagnostic) => [diagnostic, ...diagnostic.related].some(({ file }) => file === PATCH_FILE))?.message;
}

function leniency({ effect }: Case): string | undefined {
  const [first] = lenienciesIn(effect.change.operations ?? []);
  if (!first) return undefined;
  const { operation, refusal } = first;
  return `a strict RFC 6902 library refuses ${code(operation.op)} on ${code(operation.path)}: “${refusal.replace(/\.$/, '')}”`;
}

/** On a variant, a patch that works may rightly have nothing left to do. */
function noChange({ effect, own }: Case): string | undefined {
  const isIdle = ({ before, after }: Effect): boolean => sameValue(before, after);
  return isIdle(effect) && isIdle(own ?? effect) ? 'the result is the same as the resource' : undefined;
}

function oldFaults({ effect }: Case): string | undefined {
  const [fault] = effect.accepted?.faults ?? [];
  if (!fault) return undefined;
  return `the patch adds no fault, but no cluster would hold the resource: ${code(fieldErrorText({ ...fault, value: undefined }))}`;
}

function unchecked({ effect }: Case): string | undefined {
  const checks = effect.accepted?.written.unchecked ?? [];
  if (checks.length === 0) return undefined;
  return `Patchlab did not check ${listed([...new Set(checks.map(({ what }) => what))])}, so a cluster may refuse it`;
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
