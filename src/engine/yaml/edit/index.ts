// Minimal text edits that keep comments, layout and line endings. Each edit names the node to change, as it was read.
// The node's span says which file it is in, and whether it is inside an inline patch. Pass the edits to `changesOf`:
//
// `changesOf([renameKey(key, 'patches'), setAt(entry, ['target', 'kind'], 'Deployment'), remove(item)])`
//
// All edits in one call refer to the original text. An alias shares its anchor's node, so editing it edits the anchor.
import {
  get,
  indexOfKey,
  type ListNode,
  type MapNode,
  type Node,
  type Path,
  type Scalar,
  type Source,
  type Span,
} from '../node.ts';
import type { Edit } from './edit.ts';
import { AsWritten, type Value } from './render.ts';
import { siteOf } from './written.ts';

export { changesOf } from './changes.ts';
export type { Edit } from './edit.ts';
export { renderYaml, type Value } from './render.ts';

/** A string that replaces a quoted one keeps its quotes. */
export function replaceValue(node: Node, value: Value): Edit {
  return { kind: 'replace', at: node, value };
}

export function renameKey(key: Scalar, name: string): Edit {
  return replaceValue(key, name);
}

/** Replaces `scalar.text.slice(from, to)`, with whatever escapes and indentation the scalar's style needs. */
export function replaceText(scalar: Scalar, from: number, to: number, text: string): Edit {
  return { kind: 'text', at: scalar, splice: { start: from, end: to, text } };
}

/** Replaces raw text, for a source that does not parse. */
export function replaceSpan(span: Span, text: string): Edit {
  return { kind: 'raw', at: span, text };
}

/** Removes a list item, a map entry (given its key or its value) or a document. An emptied parent stays, as `{}` or `[]`. */
export function remove(node: Node): Edit {
  return { kind: 'remove', at: node };
}

/** Adds a key that the map does not have: last, or above the key `before`. */
export function addEntry(map: MapNode, key: string, value: Value, before?: string): Edit {
  const index = before === undefined ? -1 : indexOfKey(map, before);
  return { kind: 'insert', at: map, before: map.keys[index], key, value };
}

export function insertItem(list: ListNode, index: number, value: Value): Edit {
  // A list that was joined from two files has no span. The value goes beside its neighbour, wherever that is written.
  const neighbour = list.source ? undefined : (list.items[index] ?? list.items.at(-1));
  const site = neighbour && siteOf(neighbour);
  if (site?.parent?.node.kind !== 'list') return { kind: 'insert', at: list, before: index, value };
  return { kind: 'insert', at: site.parent.node, before: site.index + (list.items[index] ? 0 : 1), value };
}

export function appendItem(list: ListNode, value: Value): Edit {
  return insertItem(list, list.items.length, value);
}

/** Moves an item, with its comments, so that it ends up at index `to`. */
export function moveItem(list: ListNode, from: number, to: number): Edit[] {
  const { edit, value } = cutItem(list.items[from] as Node);
  return from === to ? [] : [edit, insertItem(list, to > from ? to + 1 : to, value)];
}

/** Removes a list item and the comments above it. Inserting the returned value into a list restores both. */
export function cutItem(item: Node): { edit: Edit; value: Value } {
  return { edit: { kind: 'remove', at: item, withComments: true }, value: new AsWritten(item, true) };
}

/** A value that is copied as text, comments and all, for moving a node elsewhere. It may stand inside another value. */
export function asWritten(node: Node): Value {
  return new AsWritten(node);
}

export function wrapInList(node: Node): Edit {
  return wrapUnder(node, [0]);
}

/** Nests a node under `path`. For example, the path `['spec']` turns `a: 1` into `spec: {a: 1}`. */
export function wrapUnder(node: Node, path: Path): Edit {
  return replaceValue(node, nested(path, asWritten(node)));
}

/** Sets the value at `path`, creating missing parents. An index past the end of a list appends. */
export function setAt(node: Node, path: Path, value: Value): Edit {
  const [step, ...rest] = path;
  if (node.kind === 'list' && typeof step === 'number') {
    const item = node.items[step];
    return item ? setAt(item, rest, value) : appendItem(node, nested(rest, value));
  }
  if (node.kind === 'map' && typeof step === 'string') {
    const child = get(node, step);
    return child ? setAt(child, rest, value) : addEntry(node, step, nested(rest, value));
  }
  return replaceValue(node, nested(path, value));
}

export function appendDocument(source: Source, value: Value): Edit {
  return { kind: 'document', at: { source, start: source.text.length, end: source.text.length }, value };
}

function nested(path: Path, value: Value): Value {
  return path.reduceRight((inner, step) => (typeof step === 'number' ? [inner] : new Map([[step, inner]])), value);
}
