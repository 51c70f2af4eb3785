// A field of a kustomization that holds the wrong kind of value.

import { attempt, Stop } from '../../../failure.ts';
import { decode, type ShapeMistake } from '../../../kustomize/decoding/decode.ts';
import type { Shape } from '../../../kustomize/decoding/shape.ts';
import { code, listed, typeText } from '../../../words.ts';
import {
  asWritten,
  type Edit,
  remove,
  renderYaml,
  replaceValue,
  type Value,
  wrapInList,
  wrapUnder,
} from '../../../yaml/edit/index.ts';
import {
  childrenOf,
  entriesOf,
  get,
  getIn,
  getKey,
  itemsOf,
  type MapNode,
  type Node,
  type Scalar,
  textOf,
} from '../../../yaml/node.ts';
import { enlist, relist } from '../../shared/listing.ts';
import { nearMatches } from '../../shared/near.ts';
import { headOf, writtenText } from '../../shared/spans.ts';
import { type Mend, type Mistake, mend } from './mend.ts';

type WrongType = ShapeMistake & { problem: 'wrong-type' };

const FORMS: Record<Shape<unknown>['form'], string> = {
  string: 'a string',
  scalar: 'a string',
  bool: '`true` or `false`',
  int: 'a whole number',
  list: 'a list',
  optional: 'a map',
  struct: 'a map',
  stringMap: 'a map',
  anyMap: 'a map',
};

const TRUTHS = new Map([
  ...['true', 'yes', 'on', '1'].map((word) => [word, true] as const),
  ...['false', 'no', 'off', '0'].map((word) => [word, false] as const),
]);

/** Fields whose entries are written `KEY=value`. */
const PAIR_LISTS = ['literals', 'files'];

export function wrongType(mistake: WrongType, document: Node): Mistake {
  const { at, path, expected } = mistake;
  const field = String(path.findLast((step) => typeof step === 'string') ?? '');
  const key = typeof path.at(-1) === 'string' ? getKey(getIn(document, path.slice(0, -1)), field) : undefined;
  const subject =
    path.length === 0 ? 'This file' : key ? code(field) : field ? `This entry of ${code(field)}` : 'This entry';
  return {
    code: 'kustomization-field-type',
    message: `${subject} is ${typeText(at)}, but it must be ${FORMS[expected.form]}`,
    at: at.kind === 'scalar' ? at : (key ?? headOf(at)),
    label: `holds ${typeText(at)}`,
    why: ruleFor(mistake, field),
    mends: () => [...rehoming(mistake, field, document), ...mendsFor(mistake, field)],
  };
}

function ruleFor({ at, expected }: WrongType, field: string): string {
  switch (expected.form) {
    case 'list':
      if (field === 'replicas')
        return '`replicas` is a list of entries, each with the `name` of a workload and its `count`.';
      return `${code(field)} is a list even when it has one entry, and each entry starts with a dash and a space.`;
    case 'string':
    case 'scalar':
      if (at.kind === 'scalar')
        return `Without quotes, YAML reads ${code(writtenText(at))} as ${typeText(at)}, and kustomize does not convert it.`;
      if (field === 'patch')
        return 'The patch is text inside the kustomization: write `patch: |`, and indent the patch below it.';
      if (PAIR_LISTS.includes(field))
        return 'Each entry is one string, `KEY=value`. A colon and a space in it make it a map, unless it is quoted.';
      return `${code(field)} takes plain text, with no keys or dashes inside it.`;
    case 'bool':
    case 'int':
      return `kustomize converts nothing: only ${FORMS[expected.form]} with no quotes will do.`;
    case 'struct':
      return `It takes fields such as ${listed(Object.keys(expected.fields).slice(0, 5).map(code))}, with no dash before them.`;
    default:
      return `${code(field)} takes \`key: value\` lines, with no dash before them.`;
  }
}

/** For an entry that is right as it is, in another list. */
function rehoming({ at, path }: WrongType, field: string, root: Node): Mend[] {
  const list = get(root, field);
  if (root.kind !== 'map' || list?.kind !== 'list' || path.length !== 2) return [];
  if (field === 'patchesStrategicMerge' && get(at, 'target'))
    return [mend('Move the entry to `patches`', relist({ root, field, list, item: at }, 'patches'))];
  const above = list.items.findLast((item) => item.kind === 'map' && item.start < at.start);
  const key = above?.kind === 'map' ? above.keys.at(-1)?.text : undefined;
  if (at.kind !== 'scalar' || !key || ![...PAIR_LISTS, 'envs'].includes(key)) return [];
  return [mend(`Indent it under ${code(key)}`, remove(at), enlist(above as MapNode, key, asWritten(at)))];
}

/** What makes a value fit a field that it is moved to. */
export function adapting(value: Node, field: string, shape: Shape<unknown>): readonly Edit[] {
  const decoded = attempt(() => decode(shape, value, 'strict'));
  const [mistake] =
    decoded instanceof Stop && decoded.failure.kind === 'shape-mismatch' ? decoded.failure.mistakes : [];
  return mistake?.problem === 'wrong-type' && mistake.at === value ? (mendsFor(mistake, field)[0]?.edits ?? []) : [];
}

function mendsFor({ at, expected }: WrongType, field: string): Mend[] {
  switch (expected.form) {
    case 'list':
      return toList(at, field, expected.of);
    case 'string':
    case 'scalar':
      return toText(at, field);
    case 'bool':
    case 'int': {
      const text = textOf(at)
        .replace(/[\s“”‘’]/g, '')
        .toLowerCase();
      const word = nearMatches(text, ['true', 'false'])[0] ?? text;
      const value = expected.form === 'bool' ? TRUTHS.get(word) : /^\d+$/.test(text) ? Number(text) : undefined;
      return value === undefined ? [] : [mend(`Write ${code(String(value))} without quotes`, replaceValue(at, value))];
    }
    default:
      return toMap(at, field);
  }
}

function toList(found: Node, field: string, item: Shape<unknown>): Mend[] {
  const asOneEntry = mend('Make it a list with this one entry', wrapInList(found));
  if (found.kind === 'scalar') {
    // Lines with no dashes, or with no space after them, run together into one string.
    const parts =
      found.style === 'plain' ? writtenText(found).split(PAIR_LISTS.includes(field) ? /\s*\n\s*/ : /[\s,]+/) : [];
    const entries = parts.map((part) => part.replace(/^-/, '')).filter(Boolean);
    if (item.form === 'struct') {
      const entry = entryFor(found.text, field);
      return entry ? [mend('Write it as an entry of a list', replaceValue(found, [entry]))] : [];
    }
    const isSplit = entries.length > 0 && entries.join() !== found.text;
    return [isSplit ? mend('Start each entry with a dash and a space', replaceValue(found, entries)) : asOneEntry];
  }
  const pairs = entriesOf(found);
  if (PAIR_LISTS.includes(field))
    return [mend('Write each as `- KEY=value`', replaceValue(found, pairs.map(pairText)))];
  if (field === 'labels' && !get(found, 'pairs'))
    return [mend('Put the labels under `- pairs:`', wrapUnder(found, [0, 'pairs']))];
  if (field === 'replicas' && !get(found, 'name')) {
    const entries = pairs.map(([name, count]) => ({ name: name.text, count }));
    return [mend('Write each as `name` and `count`', replaceValue(found, entries))];
  }
  const glued = pairs.find(([key]) => /^-\w/.test(key.text))?.[0];
  if (!glued) return [asOneEntry];
  const entry = new Map(pairs.map(([key, value]) => [key.text.replace(/^-/, ''), asWritten(value)]));
  return [mend('Put a space after the dash', replaceValue(found, [entry]))];
}

function pairText([key, value]: [Scalar, Node]): string {
  const text = value.kind === 'scalar' && value.tag === 'str' ? value.text : writtenText(value);
  return key.text.includes('=') ? `${key.text}: ${text}`.trimEnd() : `${key.text}=${text}`;
}

function toText(found: Node, field: string): Mend[] {
  if (found.kind === 'scalar')
    return [mend(`Put ${code(writtenText(found))} in quotes`, replaceValue(found, writtenText(found)))];
  const asText = mend('Make it text, with `|`', replaceValue(found, renderYaml(asWritten(found))));
  if (field === 'patch' || (get(found, 'kind') && field !== 'resources')) return [asText];
  const [first, ...others] = childrenOf(found);
  if (found.kind === 'list') {
    if (first && others.length === 0)
      return [mend('Drop the list around the value', replaceValue(found, asWritten(first)))];
    const choices = found.items.map(textOf).join('|');
    return ['name', 'kind', 'namespace'].includes(field)
      ? [mend(`Match any of them, with ${code(choices)}`, replaceValue(found, choices))]
      : [];
  }
  const pairs = entriesOf(found);
  if (field.endsWith('Selector')) {
    const selector = entriesOf(get(found, 'matchLabels') ?? found)
      .map(pairText)
      .join(',');
    return [mend(`Write it as ${code(selector)}`, replaceValue(found, selector))];
  }
  if (!pairs[0] || first?.kind !== 'scalar') return [];
  if (PAIR_LISTS.includes(field)) {
    const [name, value] = [get(found, 'name') ?? get(found, 'key'), get(found, 'value') ?? get(found, 'path')];
    const pair =
      others.length === 0 ? pairs[0] : others.length === 1 && name && value && ([name, value] as [Scalar, Node]);
    return pair ? [mend('Write it as one string, `KEY=value`', replaceValue(found, pairText(pair)))] : [];
  }
  return others.length > 0
    ? []
    : [mend(`Drop ${code(`${pairs[0][0].text}:`)} before the value`, replaceValue(found, asWritten(first)))];
}

export function toMap(found: Node, field: string): Mend[] {
  if (found.kind === 'scalar') {
    const entry = entryFor(found.text, field);
    return entry
      ? [mend(`Write it with ${listed(Object.keys(entry).map((key) => code(`${key}:`)))}`, replaceValue(found, entry))]
      : [];
  }
  const items = itemsOf(found);
  if (items.length === 1 && items[0]?.kind === 'map')
    return [mend('Drop the dash', replaceValue(found, asWritten(items[0])))];
  const pairs = items.flatMap((item): [string, Value][] =>
    item.kind === 'map'
      ? entriesOf(item).map(([key, value]) => [key.text, asWritten(value)])
      : Object.entries(pairIn(textOf(item)) ?? {}),
  );
  const map = new Map(pairs);
  if (items.length > 1 && map.size === 1 && (field === 'target' || field === 'select')) {
    const [key = ''] = map.keys();
    const choices = items.map((item) => textOf(get(item, key))).join('|');
    return [mend(`Match any of them, with ${code(`${key}: ${choices}`)}`, replaceValue(found, { [key]: choices }))];
  }
  const losesNothing = map.size === pairs.length && pairs.length >= items.length;
  return losesNothing ? [mend('Write it as `key: value` lines, with no dashes', replaceValue(found, map))] : [];
}

function pairIn(text: string): Record<string, string> | undefined {
  const [, key, value = ''] = /^([\w./-]+)(?: *[=:] *| +)(\S*)$/.exec(text) ?? [];
  return key ? { [key]: value } : undefined;
}

/** The map that a short form stands for, most of them as `kustomize edit` takes them. */
function entryFor(text: string, field: string): object | undefined {
  const pair = pairIn(text);
  // With no space after its colon, a key and its value are one string.
  if (/^(?:path|name|kind|fieldPath):\S/i.test(text)) return pair;
  switch (field) {
    case 'patches':
    case 'replacements':
    case 'openapi':
      return { path: text };
    case 'images': {
      const [, name, image = '', newTag] = /^(?:([^=]+)=)?(.*?)(?::([\w.-]+))?$/s.exec(text) ?? [];
      return { name: name ?? image, ...(name && { newName: image }), ...(newTag && { newTag }) };
    }
    case 'replicas':
      return /=\d+$/.test(text) ? { name: text.split('=')[0], count: Number(text.split('=')[1]) } : undefined;
    case 'labels':
      return pair && { pairs: pair };
    case 'target':
    case 'select': {
      const [first = '', name] = text.split('/');
      return name ? { kind: first, name } : /^[A-Z]/.test(first) ? { kind: first } : { name: first };
    }
    default:
      return pair;
  }
}
