// The part of an OpenAPI schema that a merge needs: the lists that merge, their keys, and the way to them.

import { evidentKey } from '../../../../derive/match-items.ts';
import { memoize } from '../../../../memoize.ts';
import type { FieldSchema } from '../../../../schema/schema.ts';
import { entriesOf, get, itemsOf, type Node } from '../../../../yaml/node.ts';
import { isListDirective, pairItems } from '../pairing.ts';

export interface Outline {
  readonly fields: ReadonlyMap<string, Outline>;
  /** For a list that merges: its keys, which a list of scalars does without. `fields` are then those of its items. */
  readonly keys?: readonly string[];
  /** The name of a built-in type that is written once and referred to. */
  readonly shared?: string;
}

const SHARED = ['ObjectMeta', 'PodSpec', 'Container'];

/** Patches have no business in a `status`, and a CRD's schema contains itself. */
const SKIPPED = ['status', 'openAPIV3Schema'];

/** Undefined for a type that holds no list that merges. */
export const builtinOutline: (field: FieldSchema) => Outline | undefined = memoize((field: FieldSchema) => {
  const merges = field.type === 'list' && field.strategies.includes('merge');
  const owner = merges ? field.items() : field;
  const fields = new Map<string, Outline>();
  for (const name of owner?.fieldNames ?? []) {
    const inner = SKIPPED.includes(name) ? undefined : owner?.field(name);
    const outline = inner && builtinOutline(inner);
    if (outline) fields.set(name, outline);
  }
  const shared = SHARED.find((name) => name === owner?.typeName);
  return merges || fields.size > 0 ? { fields, shared, ...(merges && { keys: field.mergeKeys }) } : undefined;
});

/** For the lists that a patch names. `described` is what a CRD or a schema file says of this place. */
export function patchOutline(before: Node | undefined, patch: Node, described?: Node): Outline | undefined {
  if (patch.kind !== 'list') {
    const fields = fieldOutlines(before, patch, described);
    return fields.length > 0 ? { fields: new Map(fields) } : undefined;
  }
  const keys = declaredKeys(described) ?? [evidentKey(itemsOf(before), patch.items) ?? []].flat();
  if (keys.length === 0 || patch.items.some(isListDirective)) return undefined;
  const origins = pairItems(before, patch);
  const fields = patch.items.flatMap((item, to) =>
    fieldOutlines(itemsOf(before)[origins[to] as number], item, get(described, 'items')),
  );
  return { keys, fields: new Map(fields) };
}

function fieldOutlines(before: Node | undefined, patch: Node, described?: Node): [string, Outline][] {
  return entriesOf(patch).flatMap(([{ text }, value]) => {
    const outline = patchOutline(get(before, text), value, get(get(described, 'properties'), text));
    return outline ? [[text, outline]] : [];
  });
}

export function declaredKeys(list: Node | undefined): string[] | undefined {
  const keys = [...itemsOf(get(list, 'x-kubernetes-list-map-keys')), get(list, 'x-kubernetes-patch-merge-key')];
  const texts = new Set(keys.flatMap((key) => (key?.kind === 'scalar' ? key.text : [])));
  return texts.size > 0 ? [...texts] : undefined;
}

export type Written = Record<string, unknown>;

/** As OpenAPI. The shared types that it refers to are added to `definitions`. */
export function writeOutline(outline: Outline, definitions: Map<string, Written>): Written {
  const owner = writeOwner(outline, definitions);
  return outline.keys ? { ...listMarkers(outline.keys), items: owner } : owner;
}

/** The map that has the outline's fields: the outline itself, or the item of a list. */
export function writeOwner({ fields, keys, shared }: Outline, definitions: Map<string, Written>): Written {
  if (keys?.length === 0) return { type: 'string' };
  const properties = new Map([...fields].map(([name, inner]) => [name, writeOutline(inner, definitions)]));
  const written = { type: 'object', ...(fields.size > 0 && { properties }) };
  if (!shared) return written;
  definitions.set(shared, written);
  return { $ref: `#/definitions/${shared}` };
}

export function listMarkers(keys: readonly string[]): Written {
  return {
    type: 'array',
    'x-kubernetes-patch-strategy': 'merge',
    ...(keys.length > 0 && { 'x-kubernetes-patch-merge-key': keys[0] }),
    ...(keys.length > 1 && { 'x-kubernetes-list-map-keys': keys }),
  };
}
