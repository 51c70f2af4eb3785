// A list that the patch replaces, at the cost of items or of their fields.
import { fingerprintOf, namingField } from '../../../derive/match-items.ts';
import { idOf, nameOf } from '../../../resource/identity.ts';
import { builtinKind } from '../../../resource/kind-schema.ts';
import { code, counted, listed } from '../../../words.ts';
import { entriesOf, get, getKey, itemsOf, NOWHERE, type Node, type Scalar, textOf } from '../../../yaml/node.ts';
import { isLoneFlag, startsWithFlag } from '../../shared/flags.ts';
import { namesOf } from '../../shared/wording.ts';
import type { Explanation, Fault, FaultContext, Merge } from './fault.ts';
import { asJsonPatch, restated } from './keep-items.ts';
import { schemaFilesOf } from './openapi/schema-files.ts';
import { schemaForBuiltins } from './openapi/schema-fix.ts';
import { fieldsLeftOut, itemName, pairItems, repeatedValues, unpairedItems } from './pairing.ts';
import { directiveOf, type ListSpot } from './patch-walk.ts';
import { lacksBuiltinSchema, whyReplaced } from './replace-cause.ts';

/** These are one value in several parts, so nobody expects them to merge. */
const WHOLE_VALUES = ['command', 'accessModes', 'ipFamilies', 'policyTypes'];

/** Each of these grants or withholds something of its own, so a new entry is no variant of an old one. */
const CAPABILITIES = ['add', 'drop'];

interface Loss {
  readonly items: readonly Node[];
  /** Of the items that stay: "`image` of `app`". */
  readonly fields: readonly string[];
  /** The patch shows that its author knows the list is replaced. */
  readonly looksDeliberate: boolean;
}

export function replacedList(list: ListSpot, merge: Merge): Fault[] {
  const { outcome, patch, key } = list;
  if (outcome?.how !== 'replaced' || outcome.why === 'directive' || itemsOf(list.before).length === 0) return [];
  const isNewCommand =
    key.text === 'command' && patch.items.length >= itemsOf(list.before).length && !startsWithFlag(patch);
  if (patch.items.length === 0 || isNewCommand) return [];
  const hasDirective = patch.items.some(directiveOf);
  const loss = lossOf(list);
  if (!hasDirective && loss.items.length + loss.fields.length === 0) return [];
  if (lacksBuiltinSchema(merge, list)) {
    return [
      { code: 'openapi-replaces-built-in', at: NOWHERE, explain: (context) => builtinLost(list, merge, loss, context) },
    ];
  }
  // The directive ends up in the output, which is told instead.
  if (hasDirective) return [];
  const isCustom = merge.tool === 'kustomize' && !builtinKind(merge.resource.node);
  return [
    {
      code: isCustom ? 'crd-list-replaced' : 'list-replaced',
      at: key,
      explain: (context) => replaced(list, merge, loss, context),
    },
  ];
}

function lossOf({ before, patch, key, parent }: ListSpot): Loss {
  const old = itemsOf(before);
  const origins = pairItems(before, patch);
  const pairs = patch.items.flatMap((item, to) => {
    const was = old[origins[to] as number];
    return was ? { was, item, leftOut: isCovered(was, patch.items) ? [] : fieldsLeftOut(was, item) } : [];
  });
  const items = unpairedItems(before, origins).filter((was) => !isCovered(was, patch.items));
  const repeatsAnItem = pairs.some(({ was, item }) => fingerprintOf(was) === fingerprintOf(item));
  const repeatsMost = ({ was, item, leftOut }: (typeof pairs)[number]): boolean =>
    repeatedValues(was, item) > Math.max(1, leftOut.length);
  const swapsInPlace =
    !CAPABILITIES.includes(key.text) &&
    old.length === patch.items.length &&
    patch.items.every((item, to) => isVariant(old[to], item));
  const programIn = (container: Node | undefined): string => textOf(itemsOf(get(container, 'command'))[0]);
  const runsAnother = key.text === 'args' && programIn(parent?.after) !== programIn(parent?.before);
  return {
    items,
    fields: pairs.flatMap(({ was, leftOut }) => leftOut.map((field) => `${code(field)} of ${itemName(was)}`)),
    looksDeliberate:
      runsAnother ||
      (WHOLE_VALUES.includes(key.text) && !startsWithFlag(patch)) ||
      (!isLoneFlag(patch) &&
        pairs.every((pair) => pair.leftOut.length === 0 || repeatsMost(pair)) &&
        (repeatsAnItem ||
          items.length === 0 ||
          swapsInPlace ||
          patch.items.some((item) => rewritesOneOf(items, item)))),
  };
}

/** Whether nothing goes with an old item: it is empty, or an RBAC rule whose every grant the new rules give too. */
function isCovered(was: Node, rules: readonly Node[]): boolean {
  if (was.kind !== 'map' || !get(was, 'verbs')) return was.kind === 'map' && was.keys.length === 0;
  const allows = (rule: Node, field: string, value: Node): boolean =>
    itemsOf(get(rule, field)).some((other) => [textOf(value), '*'].includes(textOf(other))) ||
    (field === 'resourceNames' && !get(rule, field));
  const grant = (some: readonly Node[], [entry, ...rest]: [Scalar, Node][]): boolean =>
    entry?.[1].kind === 'list'
      ? entry[1].items.every((value) =>
          grant(
            some.filter((rule) => allows(rule, entry[0].text, value)),
            rest,
          ),
        )
      : !entry && some.some((rule) => get(was, 'resourceNames') || !get(rule, 'resourceNames'));
  return grant(rules, entriesOf(was));
}

/** An item with no name, written out again with a change. RBAC rules look like that without being related. */
function rewritesOneOf(lost: readonly Node[], item: Node): boolean {
  if (item.kind !== 'map' || namingField(item) || get(item, 'verbs')) return false;
  return lost.some((was) => repeatedValues(was, item) > 1 && fieldsLeftOut(was, item).length === 0);
}

/** Another value for the same slot, as an overlay's host name is for the base's. */
function isVariant(was: Node | undefined, item: Node): boolean {
  if (item.kind === 'scalar') return !item.text.startsWith('-') && !textOf(was).startsWith('-');
  return Boolean(get(item, 'host') ?? get(item, 'hosts')) && fieldsLeftOut(was, item).length === 0;
}

function lostText({ items, fields }: Loss): string[] {
  const lost = [...new Set([...items.map(itemName), ...fields])];
  return lost.length > 0 ? [`Lost: ${listed(lost)}.`] : [];
}

function alsoHit({ hits }: FaultContext, merge: Merge): string[] {
  const others = new Map(hits.map(({ resource }) => [resource.lineage, resource]));
  others.delete(merge.resource.lineage);
  return others.size > 0 ? [`The same happens to ${namesOf([...others.values()])}.`] : [];
}

function replaced(list: ListSpot, merge: Merge, loss: Loss, context: FaultContext): Explanation {
  const { why, related = [], notes = [], cures } = whyReplaced(merge, list, context);
  const name = code(CAPABILITIES.includes(list.key.text) ? list.path.slice(-2).join('.') : list.key.text);
  const dropped =
    loss.items.length > 0
      ? counted(loss.items.length, 'entry', 'entries')
      : `${counted(loss.fields.length, 'field')} that it does not repeat`;
  const original = getKey(list.parent?.before, list.key.text) ?? (list.before as Node);
  return {
    severity: loss.looksDeliberate ? 'note' : 'warning',
    message: `This patch replaces ${name} of ${nameOf(merge.resource.node)}, dropping ${dropped}`,
    label: 'replaces the whole list',
    why,
    related: [{ at: original, label: `had ${counted(itemsOf(list.before).length, 'entry', 'entries')}` }, ...related],
    notes: [...lostText(loss), ...alsoHit(context, merge), ...notes],
    candidates: () =>
      loss.looksDeliberate
        ? []
        : [
            ...(cures?.() ?? []),
            ...restated(`Keep what ${name} had, by repeating it in the patch`, list, context),
            ...asJsonPatch(list, context),
          ],
  };
}

function builtinLost(list: ListSpot, merge: Merge, loss: Loss, context: FaultContext): Explanation | undefined {
  const [file] = schemaFilesOf(context.trace);
  if (!file) return undefined;
  const { kind } = idOf(merge.resource.node);
  return {
    severity: 'warning',
    message: `With this schema, a patch replaces ${code(list.key.text)} of ${nameOf(merge.resource.node)} instead of merging it`,
    at: file.key,
    label: 'turns off the built-in schema',
    why: `An \`openapi\` file takes the place of kustomize's built-in schema, and ${code(file.source.file)} does not say how to merge this list of kind ${kind}.`,
    related: [{ at: list.key, label: 'replaces the whole list' }],
    notes: [...lostText(loss), ...alsoHit(context, merge)],
    candidates: () => schemaForBuiltins(context.trace, file),
  };
}
