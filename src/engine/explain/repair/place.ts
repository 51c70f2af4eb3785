// A place in a document, which the document may or may not have, with what the schema says of it.
import type { FieldSchema } from '../../schema-view/view.ts';
import { get, isNull, itemsOf, type Node, type Path, textOf } from '../../yaml/node.ts';

export interface Place {
  readonly path: Path;
  /** The same path as it is to be written, where an item may be `-`, `*` or `[name=app]`. */
  readonly steps: readonly string[];
  readonly node?: Node;
  readonly field?: FieldSchema;
  readonly parent?: Place;
}

export function isList({ node, field }: Place): boolean {
  return node && !isNull(node) ? node.kind === 'list' : field?.type === 'list';
}

/** The key and value of a step such as `[name=app]`. The key of `[=value]` is empty. */
export function selectorOf(step: string): [key: string, value: string] | undefined {
  const [, key, value = ''] = /^\[(.*?)=(.*)\]$/.exec(step) ?? [];
  return key === undefined ? undefined : [key, value];
}

/** Undefined where the step can name no item of the list. */
export function stepInto(place: Place, step: string): Place | undefined {
  const { node, field, path } = place;
  const below = { steps: [...place.steps, step], parent: place };
  if (!isList(place)) return { ...below, path: [...path, step], node: get(node, step), field: field?.field(step) };
  const items = itemsOf(node);
  const index = indexOf(items, step);
  return index < 0 ? undefined : { ...below, path: [...path, index], node: items[index], field: field?.items() };
}

function indexOf(items: readonly Node[], step: string): number {
  const [key, value] = selectorOf(step) ?? [];
  if (key !== undefined) return items.findIndex((item) => textOf(key ? get(item, key) : item) === value);
  if (step === '*') return 0;
  if (step === '-') return items.length;
  return /^\d+$/.test(step) && Number(step) <= items.length ? Number(step) : -1;
}
