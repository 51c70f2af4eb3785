// An item that was meant to change an old one, and is added beside it because their keys differ.

import { splitImage } from '../../../kustomize/transformers/image-name.ts';
import { withoutBookkeeping } from '../../../resource/bookkeeping.ts';
import { nameOf } from '../../../resource/identity.ts';
import { code, listed } from '../../../words.ts';
import { asWritten, insertItem, remove, renameKey, renderYaml, replaceValue, setAt } from '../../../yaml/edit/index.ts';
import { get, getIn, itemsOf, type Node, type Path, setIn, textOf } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import type { Candidate } from '../../finding.ts';
import { nearMatches } from '../../shared/near.ts';
import type { Explanation, Fault, FaultContext, Merge } from './fault.ts';
import { entriesAhead } from './keep-items.ts';
import { likelyKeys } from './missing-key.ts';
import { directiveOf, isList, type ListSpot, type MapSpot, positionsBy, type Spot, sameListIn } from './patch-walk.ts';

/** Each new item is compared with every old one, so of a very long patch only the start is looked at. */
const MOST_COMPARISONS = 50_000;

interface Suspicion {
  readonly severity: 'warning' | 'note';
  /** What makes the new item look unmeant. */
  readonly sign: string;
  /** The keys of the items that it may have been meant for. */
  readonly meant: readonly Node[];
  /** The key itself is what the patch sets out to change. */
  readonly changesKey?: boolean;
  /** The other list of containers, which has one of this name. */
  readonly belongsIn?: string;
  /** A later step may supply this field, and so make a whole item of it. */
  readonly lacks?: string;
}

export function keyMismatch(list: ListSpot, merge: Merge): Fault[] {
  const [key] = list.keys;
  if (!key || (list.parent?.parent && isInNewItem(list))) return [];
  return list.items.slice(0, MOST_COMPARISONS / (itemsOf(list.before).length + 1)).flatMap((item) => {
    const value = get(item.patch, key);
    const isNew = value && textOf(value) && item.after && !directiveOf(item.patch);
    const suspicion = isNew && !positionsBy(list.before, key).has(textOf(value)) && suspicionOf(item, list, key);
    if (!suspicion) return [];
    const explain = (context: FaultContext): Explanation | undefined => {
      const { severity, sign, meant, changesKey, belongsIn, lacks } = suspicion;
      if (lacks && isSuppliedLater(context, merge, list.path, value, lacks)) return undefined;
      const present = [...positionsBy(list.before, key).keys()];
      const name = code(list.key.text);
      return {
        severity,
        message: `This adds ${code(key === 'name' ? textOf(value) : `${key}: ${textOf(value)}`)} to ${name} of ${nameOf(merge.resource.node)} instead of changing an item`,
        label: 'matches no item',
        why: `${name} is merged by ${code(key)}, compared letter for letter, and an item that matches none is added. ${sign}`,
        related: meant.slice(0, 1).map((at) => ({ at, label: 'left as it was' })),
        notes: present.length > 0 ? [`${name} had ${listed(present.map(code))}.`] : [],
        candidates: () =>
          belongsIn
            ? relisted(item, list, belongsIn)
            : changesKey
              ? meant.map((old) =>
                  candidate(
                    `Delete the item with ${code(`${key}: ${textOf(old)}`)}, which this one replaces`,
                    insertItem(list.patch, list.patch.items.indexOf(item.patch) + 1, deletionOf(old, list)),
                  ),
                )
              : retargeted(item, list, meant, context),
      };
    };
    return { code: 'merge-key-mismatch', at: value, explain };
  });
}

function relisted(item: MapSpot, { key, patch, parent }: ListSpot, field: string): Candidate[] {
  if (!parent) return [];
  const moved = setAt(parent.patch, [field, itemsOf(get(parent.patch, field)).length], asWritten(item.patch));
  const isAlone = patch.items.length === 1;
  const edits =
    isAlone && !get(parent.patch, field) ? [renameKey(key, field)] : [remove(isAlone ? key : item.patch), moved];
  return [candidate(`Move it to ${code(field)}`, edits)];
}

/** A registry and an organisation often differ from one environment to the next. */
function programOf(container: Node): string | undefined {
  return splitImage(textOf(get(container, 'image')))
    .name.split('/')
    .at(-1);
}

/** Only inside a word, since `HTTP_PORT` and `HTTPS_PORT` are both meant. */
function lacksOneLetter(word: string, whole: string): boolean {
  if (word.length + 1 !== whole.length || word.length < 6) return false;
  const at = [...word].findIndex((letter, index) => letter !== whole[index]);
  return at > 0 && /^[a-z]{3}/i.test(whole.slice(at - 1)) && word.slice(at) === whole.slice(at + 1);
}

function isInNewItem({ parent }: Spot): boolean {
  return parent !== undefined && ((isList(parent.parent) && !parent.before) || isInNewItem(parent));
}

/** With every key that the old item has, since kustomize finds a port by its protocol too. */
function deletionOf(value: Node, { before, keys }: ListSpot): Map<string, unknown> {
  const old = itemsOf(before).find((item) => get(item, keys[0] as string) === value);
  return new Map<string, unknown>([...keys.map((key) => [key, get(old, key)] as const), ['$patch', 'delete']]);
}

function suspicionOf({ patch: item, field }: MapSpot, list: ListSpot, key: string): Suspicion | undefined {
  const text = textOf(get(item, key));
  const named = positionsBy(list.patch, key);
  const keysWhere = (test: (old: Node) => boolean): Node[] =>
    itemsOf(list.before).flatMap((old) => (!named.has(textOf(get(old, key))) && test(old) && get(old, key)) || []);
  const likely = (): Node[] => {
    const [near] = nearMatches(text, positionsBy(list.before, key).keys());
    const nearest = keysWhere((old) => textOf(get(old, key)) === near);
    return [...new Set([...nearest, ...likelyKeys(item, key, list.patch, list.before)])];
  };
  const warn = (sign: string, meant: Node[], more?: Partial<Suspicion>): Suspicion | undefined =>
    meant.length > 0 ? { severity: 'warning', sign, meant, ...more } : undefined;

  if (key === 'name' && /[*|]|^$/.test(text)) {
    return { severity: 'warning', sign: 'A name is never a pattern.', meant: likely() };
  }
  if (list.key.text.toLowerCase().endsWith('containers')) {
    const belongsIn = list.key.text === 'containers' ? 'initContainers' : 'containers';
    const namesake = itemsOf(get(list.parent?.before, belongsIn)).find((old) => textOf(get(old, key)) === text);
    const isStillThere = positionsBy(get(list.parent?.after, belongsIn), key).has(text);
    if (namesake && isStillThere)
      return warn(`The one of this name is in ${code(belongsIn)}.`, [get(namesake, key) as Node], { belongsIn });
    if (!textOf(get(item, 'image')))
      return { severity: 'warning', sign: 'The new container has no image.', meant: likely(), lacks: 'image' };
    const sameImage = keysWhere((old) => programOf(old) === programOf(item));
    const hasOwnJob = get(item, 'command') ?? get(item, 'args');
    return hasOwnJob ? undefined : warn('The pod now runs this image twice.', sameImage);
  }
  const name = textOf(get(item, 'name'));
  if (key !== 'name') {
    const namesakes = keysWhere((old) => textOf(get(old, 'name')) === name);
    const changesKey = true;
    if (field?.typeName === 'ServicePort' || (field?.typeName === 'ContainerPort' && name)) {
      const clash = name ? `Two ports are now named ${code(name)}` : 'Two ports now have no name';
      return warn(`${clash}, which Kubernetes refuses.`, namesakes, { changesKey });
    }
    const bare = (path: string): string => path.replace(/\/$/, '');
    const samePlace = keysWhere((old) => bare(textOf(get(old, key))) === bare(text));
    if (samePlace.length > 0) return warn('The two differ only in a final slash.', samePlace);
    const isWholeMount = field?.typeName === 'VolumeMount' && !get(item, 'subPath') && !get(item, 'subPathExpr');
    const sign = `Volume ${code(name)} is now mounted twice.`;
    return isWholeMount ? warn(sign, namesakes, { changesKey, severity: 'note' }) : undefined;
  }
  const loosely = (word: string): string => word.toLowerCase().replace(/[-_.]/g, '');
  const lookalikes = keysWhere((old) => loosely(textOf(get(old, key))) === loosely(text));
  // Proxy settings are often given in both cases on purpose.
  if (/_proxy$/i.test(text)) return undefined;
  const isSlipFor = (other: string): boolean => lacksOneLetter(text, other) || lacksOneLetter(other, text);
  return (
    warn('The two differ only in case or punctuation.', lookalikes) ??
    warn(
      'The two differ by one letter.',
      keysWhere((old) => isSlipFor(textOf(get(old, key)))),
    )
  );
}

function isSuppliedLater({ trace }: FaultContext, { resource }: Merge, path: Path, name: Node, field: string): boolean {
  const final = trace.output.find(({ lineage }) => lineage === resource.lineage);
  const item = itemsOf(getIn(final?.node, path)).find((other) => textOf(get(other, 'name')) === textOf(name));
  return trace.stop === undefined && (!item || get(item, field) !== undefined);
}

function retargeted(item: MapSpot, list: ListSpot, meant: readonly Node[], context: FaultContext): Candidate[] {
  const key = list.keys[0] as string;
  const { merges, run } = context;
  const lists = merges.map((merge) => sameListIn(merge, list)?.before);
  const shared = meant.filter((old) => lists.every((before) => positionsBy(before, key).has(textOf(old))));
  const value = get(item.patch, key) as Node;
  if (shared.length > 0)
    return shared.map((old) => candidate(`Change ${code(textOf(old))} instead`, replaceValue(value, old)));
  const own = lists.flatMap((before) => likelyKeys(item.patch, key, list.patch, before)[0] ?? []);
  if (!run.entry || run.via !== 'patches' || own.length < merges.length) return [];
  const document = withoutBookkeeping((merges[0] as Merge).document);
  const texts = own.map((old) => renderYaml(setIn(document, [...placeInPatch(item), key], old)).trimEnd());
  return [
    candidate(
      `Give each target its own patch, with its own ${code(key)}`,
      entriesAhead(context, texts),
      remove(run.entry),
    ),
  ];
}

function placeInPatch({ parent, patch, path }: Spot): Path {
  if (!parent) return [];
  return [...placeInPatch(parent), isList(parent) ? parent.patch.items.indexOf(patch) : (path.at(-1) as string)];
}
