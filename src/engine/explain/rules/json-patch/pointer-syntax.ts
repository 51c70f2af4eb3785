// Reads a path as its author meant it, where that is not how a JSON pointer reads.
import { parsePointer, pointerTo } from '../../../patch/pointer.ts';
import { kindIn } from '../../../resource/kind-schema.ts';
import { KUBECTL_SCHEMA } from '../../../schema/builtin.ts';
import type { FieldSchema } from '../../../schema/schema.ts';
import { code } from '../../../words.ts';
import { get, itemsOf, type Node, textOf } from '../../../yaml/node.ts';

export interface Misreading {
  readonly code: 'json-bad-pointer' | 'json-unescaped-slash';
  /** Completes "The path …". */
  readonly fault: string;
  readonly why: string;
  /** What was meant: several for a wildcard, none where it names an item that is not there. */
  readonly pointers: readonly string[];
}

const POSITIONS_ONLY = 'A JSON pointer picks a list item only by its position, counted from 0.';
const NO_QUOTING =
  'A JSON pointer has no way to quote a step. Dots need none, and a slash inside a key is written `~1`.';
const APPENDING = 'To append to a list, end the path with `/-`.';

/** In order: each tidies the text for the next. The first that applies names the fault. */
const SLIPS: readonly { pattern: RegExp; instead: string; fault: string; why: string }[] = [
  {
    pattern: /^\{\$?(\..*)\}$/,
    instead: '$1',
    fault: 'is a JSONPath expression',
    why: '`kubectl get` takes JSONPath, but a patch takes a JSON pointer, as in `/spec/replicas`.',
  },
  {
    pattern: /\/?\[["']([\w./~-]+)["']\]|\/["']([\w./~-]+)["'](?=\/|$)/g,
    instead: '/$1$2',
    fault: 'has quotes around a step',
    why: NO_QUOTING,
  },
  {
    pattern: /\\\./g,
    instead: '.',
    fault: 'escapes a dot with a backslash',
    why: 'In a JSON pointer a dot needs no escape. A backslash is an ordinary character.',
  },
  {
    pattern: /^[\s"'“”‘’]+|[\s"'“”‘’,]+$/g,
    instead: '',
    fault: 'has a stray quote or space',
    why: 'Every character between two slashes is part of the key, quotes and spaces too.',
  },
  {
    pattern: /\\\//g,
    instead: '~1',
    fault: 'escapes a slash with a backslash',
    why: 'In a JSON pointer a slash inside a key is written `~1`. A backslash is an ordinary character.',
  },
  {
    pattern: /~\/|%2F/gi,
    instead: '~1',
    fault: 'escapes a slash in a way that a pointer does not know',
    why: 'In a JSON pointer a slash inside a key is written `~1`.',
  },
  {
    pattern: /\/?\[(\d+|-|\*)\]/g,
    instead: '/$1',
    fault: 'has a position in brackets',
    why: 'In a JSON pointer a position is a step of its own, as in `/containers/0/image`.',
  },
  {
    pattern: /\/?\[\]/g,
    instead: '/-',
    fault: 'has empty brackets',
    why: 'In a JSON pointer the step after a list is a position, or `-` to append.',
  },
  {
    pattern: /\/?[[{](?:\?\(@\.)?(\w+) ?(?:==?|:) ?["']?([^\]}/"')]*)["']?\)?[\]}]/g,
    instead: '/$1=$2',
    fault: 'picks a list item by a field',
    why: POSITIONS_ONLY,
  },
  {
    pattern: /(?<=.)\/+$|(?<=\/)\/+/g,
    instead: '',
    fault: 'has a slash too many',
    why: 'Each slash starts a step, so a doubled or trailing one names the key `""`.',
  },
  {
    pattern: /^\$?\.?(?=\w)/,
    instead: '/',
    fault: 'does not start with a slash',
    why: 'A JSON pointer starts with `/` and has one between steps. The real tools drop whatever stands before the first.',
  },
];

/** Keys whose values are strings in every kind, custom ones too. */
const STRING_MAPS = new Set(['annotations', 'labels', 'matchLabels', 'nodeSelector']);

/** The search tries every way to join steps, and nobody writes a longer pointer by hand. */
const LONGEST_POINTER = 500;

export function misreadingOf(pointer: string, document: Node): Misreading | undefined {
  if (pointer.length > LONGEST_POINTER) return undefined;
  let fault: Omit<Misreading, 'pointers'> | undefined;
  const found = (text: string, why: string, faultCode: Misreading['code'] = 'json-bad-pointer'): void => {
    fault ??= { code: faultCode, fault: text, why };
  };

  let tidy = pointer;
  for (const slip of SLIPS) {
    const tidier = tidy.replace(slip.pattern, slip.instead);
    if (tidier !== tidy) found(slip.fault, slip.why);
    tidy = tidier;
  }

  const follow = (steps: string[], node: Node | undefined, schema?: FieldSchema, parent = ''): string[][] => {
    const [step, ...rest] = steps;
    if (step === undefined) return [[]];
    const take = (key: string | number, further: string[]): string[][] => {
      const child = typeof key === 'number' ? itemsOf(node)[key] : get(node, key);
      const childSchema = schema?.type === 'list' ? schema.items() : schema?.field(String(key));
      return follow(further, child, childSchema, String(key)).map((path) => [String(key), ...path]);
    };
    // Brackets may be part of a key, so they count as a slip only after something that can hold the step.
    const [, holder = '', inner, after] = /^(\w*)\[([a-z][\w./-]*)\](\/.*)?$/i.exec(steps.join('/')) ?? [];
    if (inner && !get(node, step) && (!holder || get(node, holder))) {
      found('has brackets around a step', NO_QUOTING);
      const unbracketed = [inner, ...(after?.split('/').slice(1) ?? [])];
      return holder ? take(holder, unbracketed) : follow(unbracketed, node, schema, parent);
    }
    if (node?.kind === 'list') {
      if (step === '+' && rest.length === 0) {
        found('ends in `+`', APPENDING);
        return take('-', rest);
      }
      // `containers[]/image` speaks of every item.
      if (step === '-' && rest.length > 0 && pointer.includes('[]'))
        return node.items.flatMap((_, at) => take(at, rest));
      if (/^([+-]?\d+|-)$/.test(step)) return take(/^\d+$/.test(step) ? Number(step) : step, rest);
      const positions = positionsMeant(step, node.items);
      // `/ports/containerPort/80` names the field by its value, and `/env/name/MODE/value` the item.
      const [value, ...further] = rest;
      const byValue = value === undefined ? [] : positionsMeant(`${step}=${value}`, node.items);
      if (positions.length === 0 && byValue.length > 0) {
        found(`picks a list item by its ${code(step)}`, POSITIONS_ONLY);
        return byValue.flatMap((position) => take(position, further.length > 0 ? further : [step]));
      }
      if (step === '*') found('has a wildcard', `${POSITIONS_ONLY} There is no way to say "every item".`);
      else if (positions.length > 0 || step.includes('=')) found(`picks a list item by ${code(step)}`, POSITIONS_ONLY);
      else return take(step, rest);
      return positions.flatMap((position) => take(position, rest));
    }
    if (get(node, step)) return take(step, rest);
    if (step.endsWith('-') && get(node, step.slice(0, -1))?.kind === 'list') {
      found('has no slash before its `-`', APPENDING);
      return take(step.slice(0, -1), ['-', ...rest]);
    }
    const length = slashedKeyLength(steps, node, schema, parent);
    if (length > 1) {
      const key = steps.slice(0, length).join('/');
      const why = 'A slash always starts the next step of a JSON pointer. Inside a key it is written `~1`.';
      found(`splits the key ${code(key)} at its slash`, why, 'json-unescaped-slash');
      return take(key, steps.slice(length));
    }
    const [, first = '', others = ''] = /^(\w+)\.(.+)$/.exec(step) ?? [];
    if ((get(node, first)?.kind ?? 'scalar') === 'scalar') return take(step, rest);
    found('has dots between its steps', 'A JSON pointer has slashes between its steps. A dot is part of a key.');
    return take(first, [others, ...rest]);
  };

  const paths = follow(undotted(parsePointer(tidy), pointer), document, kindIn(KUBECTL_SCHEMA, document));
  return fault && { ...fault, pointers: paths.map(pointerTo) };
}

/** A path written without a leading slash is dotted throughout, up to a map whose keys may hold dots. */
function undotted(steps: string[], written: string): string[] {
  if (written.trim().startsWith('/')) return steps;
  const parts = steps.join('/').split(/([./])/);
  const end = parts.findIndex((part) => STRING_MAPS.has(part) || part === 'data');
  const head = (end < 0 ? parts : parts.slice(0, end + 1)).filter((part) => !/^[./]?$/.test(part));
  return end < 0 || end + 2 >= parts.length ? head : [...head, parts.slice(end + 2).join('')];
}

function positionsMeant(step: string, items: readonly Node[]): number[] {
  const [, field = 'name', value] = /^(?:(\w+)=)?(.*)$/s.exec(step) ?? [];
  const fits = (item: Node): boolean => step === '*' || textOf(get(item, field)) === value || textOf(item) === step;
  return items.flatMap((item, position) => (fits(item) ? position : []));
}

/** How many steps belong to one key: one that is there, or any in a map that holds only strings. */
function slashedKeyLength(
  steps: string[],
  node: Node | undefined,
  schema: FieldSchema | undefined,
  parent: string,
): number {
  const present = steps.findIndex((_, index) => get(node, steps.slice(0, index + 1).join('/')));
  if (present >= 0) return present + 1;
  const values = schema?.type === 'map' ? schema.field('')?.type : undefined;
  return STRING_MAPS.has(parent) || values === 'string' || values === 'quantity' ? steps.length : 1;
}
