// Other paths that a well-formed pointer may have been meant to be.
import { parsePointer, pointerTo } from '../../../patch/pointer.ts';
import type { Operation } from '../../../patch/records.ts';
import { kindIn } from '../../../resource/kind-schema.ts';
import { KUBECTL_SCHEMA } from '../../../schema/builtin.ts';
import { schemaAt } from '../../../schema/schema.ts';
import { code } from '../../../words.ts';
import { entriesOf, get, getIn, type Node, type Path } from '../../../yaml/node.ts';
import { withStep } from '../../shared/json-patch/rewrite.ts';
import { nearMatches } from '../../shared/near.ts';
import { keysOf } from '../../shared/wording.ts';

export interface Guess {
  readonly title: string;
  readonly pointer: string;
}

const DEEPEST_SEARCH = 6;

/** Whether the kind has a field `key` at `path`. Undefined where no schema says. */
export function isKnownField(document: Node, path: Path, key: string): boolean | undefined {
  const schema = schemaAt(kindIn(KUBECTL_SCHEMA, document), path);
  return schema?.type === 'object' && schema.fieldNames.length > 0 ? schema.fieldNames.includes(key) : undefined;
}

/** For a pointer whose step after `existing` is a key that is not there. */
export function guessesFor(pointer: string, document: Node, existing: Path): Guess[] {
  const [key = '', ...rest] = parsePointer(pointer).slice(existing.length);
  const parent = getIn(document, existing);
  const schema = schemaAt(kindIn(KUBECTL_SCHEMA, document), existing);
  const isKnown = isKnownField(document, existing, key);
  const misspelt = isKnown ? [] : nearMatches(key, [...keysOf(parent), ...(schema?.fieldNames ?? [])]);
  const elsewhere = isKnown ? [] : holdersOf(document, key).slice(0, 2);

  // `command` for `args`, or `initContainers` for `containers`.
  const items = schema?.field(key)?.items();
  const sameItems = (other: string): boolean => {
    const otherItems = schema?.field(other)?.items();
    return otherItems?.type === items?.type && otherItems?.typeName === items?.typeName;
  };
  const siblings = items ? keysOf(parent).filter((other) => other !== key && sameItems(other)) : [];

  return [
    ...[...misspelt, ...siblings].map((other) => ({
      title: `Use ${code(other)} instead of ${code(key)}`,
      pointer: withStep(pointer, existing.length, other),
    })),
    ...elsewhere.map((holder) => ({
      title: `Use the ${code(key)} at ${code(pointerTo([...holder, key]))}`,
      pointer: pointerTo([...holder, key, ...rest]),
    })),
  ];
}

/** Takes a mended pointer one step further where what it leads to could not be replaced by the operation's value. */
export function fittedToValue(pointer: string, { op, value }: Operation, document: Node): string {
  const there = parsePointer(pointer).reduce<Node | undefined>(
    (node, step) => (node?.kind === 'list' ? node.items[Number(step)] : get(node, step)),
    document,
  );
  if (op === 'add' && there?.kind === 'list' && value?.kind !== 'list') return `${pointer}/-`;
  return value?.kind === 'scalar' && get(there, 'value') ? `${pointer}/value` : pointer;
}

/** The maps that have this key, shallowest first. */
function holdersOf(document: Node, key: string): Path[] {
  const holders: Path[] = [];
  let level: [Path, Node][] = [[[], document]];
  for (let depth = 0; depth <= DEEPEST_SEARCH && holders.length === 0; depth++) {
    for (const [path, node] of level) if (get(node, key)) holders.push(path);
    level = level.flatMap(([path, node]): [Path, Node][] =>
      node.kind === 'list'
        ? node.items.map((item, index) => [[...path, index], item])
        : entriesOf(node).map(([{ text }, value]) => [[...path, text], value]),
    );
  }
  return holders;
}
