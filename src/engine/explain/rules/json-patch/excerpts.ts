// The text that a finding about an operation marks, in the resource and in the patch.

import { parsePointer, spanOfStep } from '../../../patch/pointer.ts';
import { get, getIn, getKey, type Node, type Path, type Span } from '../../../yaml/node.ts';
import type { Mark } from '../../finding.ts';
import type { Operation } from '../../shared/json-patch/json-step.ts';
import { code, counted, hasOnly, itemText, keysOf, listed, placeText, typeText } from '../../shared/wording.ts';

/** What stands at `path`, marked where the resource says so. */
export function whatIsThere(document: Node, path: Path): Mark {
  const node = getIn(document, path) as Node;
  const last = path.at(-1);
  const key = typeof last === 'string' ? getKey(getIn(document, path.slice(0, -1)), last) : undefined;
  const at = key ?? (node.kind === 'map' ? (node.keys[0] ?? node) : node);
  return { at, label: `${placeText(path)} ${contentsText(node)}` };
}

function contentsText(node: Node): string {
  if (node.kind === 'scalar') return `is ${typeText(node)}`;
  const parts = node.kind === 'map' ? keysOf(node).map(code) : node.items.map(itemText);
  if (parts.length === 0) return 'is empty';
  return node.kind === 'map' ? hasOnly(parts) : `has ${counted(parts.length, 'item')}: ${listed(parts)}`;
}

/** Where the last step of an operation's `path` is written. */
export function spanOfLastStep({ node, path }: Operation): Span {
  const pointer = get(node, 'path');
  return pointer?.kind === 'scalar' ? spanOfStep(pointer, parsePointer(path).length - 1) : node;
}

/** Where a field of an operation is written. */
export function spanOfField({ node }: Operation, field: 'op' | 'path' | 'from'): Span {
  return get(node, field) ?? node;
}

export function nodeAt(document: Node, pointer: string): Node | undefined {
  return parsePointer(pointer).reduce<Node | undefined>(
    (node, step) => (node?.kind === 'list' ? node.items[Number(step)] : get(node, step)),
    document,
  );
}
