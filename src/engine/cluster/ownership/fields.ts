// The fields of an object as ownership counts them (structured-merge-diff: typed/). Each has an id made of the steps
// of `managedFields`: `f:name` for a key, `k:{"name":"app"}` for an item of a keyed list, `v:"x"` for one of a set.
import { groupBy } from '../../group.ts';
import type { FieldSchema } from '../../schema/schema.ts';
import type { Path } from '../../yaml/node.ts';
import { toPlain } from '../../yaml/plain.ts';
import { isObject, type JsonObject, sameJson } from '../api/object.ts';

export type FieldId = string;

export const SEPARATOR = '\0';

export function childId(parent: FieldId, step: string): FieldId {
  return parent ? parent + SEPARATOR + step : step;
}

export function idOf(...keys: readonly string[]): FieldId {
  return keys.map((key) => `f:${key}`).join(SEPARATOR);
}

export function isWithin(id: FieldId, ancestor: FieldId): boolean {
  return id === ancestor || id.startsWith(ancestor + SEPARATOR);
}

/** Whether the entries or items of this value are owned one by one. Any other value is owned and replaced whole. */
export function isGranular(value: unknown, schema: FieldSchema | undefined): boolean {
  if (Array.isArray(value)) return schema?.listType === 'map' || schema?.listType === 'set';
  return isObject(value) && schema?.mapType !== 'atomic';
}

/** The step that names an item of a granular list. A key that is left out counts as its default. */
export function itemStep(item: unknown, list: FieldSchema): string {
  if (list.listType === 'set') return `v:${JSON.stringify(item)}`;
  const keyValue = (key: string): unknown => {
    const preset = list.items()?.field(key)?.default;
    return (item as JsonObject | null)?.[key] ?? (preset && toPlain(preset));
  };
  return `k:${JSON.stringify(Object.fromEntries((list.listMapKeys ?? []).toSorted().map((key) => [key, keyValue(key)])))}`;
}

export interface OwnableField {
  readonly path: Path;
  readonly value: unknown;
  /** Owned and replaced whole. So are the items of a list that share a key, all together. */
  readonly isWhole: boolean;
  /** Named by the schema, unlike an entry of a map or an item of a list. */
  readonly isNamed: boolean;
}

export type Fields = Map<FieldId, OwnableField>;

/** Every field at every depth, each before those inside it. */
export function fieldsOf(object: unknown, root: FieldSchema | undefined): Fields {
  const fields: Fields = new Map();
  function visit(id: FieldId, path: Path, value: unknown, schema: FieldSchema | undefined, isNamed: boolean): void {
    const isWhole = !isGranular(value, schema);
    if (id) fields.set(id, { path, value, isWhole, isNamed });
    if (isWhole) return;
    if (isObject(value)) {
      for (const [key, child] of Object.entries(value).filter(([, child]) => child !== undefined)) {
        visit(
          childId(id, `f:${key}`),
          [...path, key],
          child,
          schema?.field(key),
          schema?.fieldNames.includes(key) ?? false,
        );
      }
      return;
    }
    const items = (value as unknown[]).map((item, index) => ({ item, path: [...path, index] }));
    for (const [step, same] of groupBy(items, ({ item }) => itemStep(item, schema as FieldSchema))) {
      const [first] = same as [(typeof items)[number]];
      if (same.length === 1) visit(childId(id, step), first.path, first.item, schema?.items(), false);
      else
        fields.set(childId(id, step), {
          path: first.path,
          value: same.map(({ item }) => item),
          isWhole: true,
          isNamed: false,
        });
    }
  }
  visit('', [], object, root, true);
  return fields;
}

/** What a manager owns by applying these. A map that the schema names is only the way to its fields, unless it is empty. */
export function appliedFields(fields: Fields): Set<FieldId> {
  const isOwned = ({ value, isWhole, isNamed }: OwnableField): boolean =>
    isWhole || !isNamed || (isObject(value) && Object.keys(value).length === 0);
  return new Set([...fields].flatMap(([id, field]) => (isOwned(field) ? id : [])));
}

export interface Comparison {
  /** Added or given another value. */
  readonly changed: ReadonlySet<FieldId>;
  readonly removed: ReadonlySet<FieldId>;
}

export function compareFields(before: Fields, after: Fields): Comparison {
  const differs = (old: OwnableField | undefined, field: OwnableField): boolean => {
    if (!old) return true;
    // Null in the place of a map or list is that map or list with nothing in it.
    if (old.isWhole !== field.isWhole) return old.value !== null && field.value !== null;
    return field.isWhole && !sameJson(old.value, field.value);
  };
  return {
    changed: new Set([...after].flatMap(([id, field]) => (differs(before.get(id), field) ? id : []))),
    removed: new Set([...before.keys()].filter((id) => !after.has(id))),
  };
}

/** As messages show it: `.spec.containers[name="app"].image`. */
export function fieldText(id: FieldId): string {
  const stepText = (step: string): string => {
    const rest = step.slice(2);
    if (step.startsWith('f:')) return `.${rest}`;
    if (step.startsWith('v:')) return `[=${rest}]`;
    return `[${Object.entries(JSON.parse(rest)).map(([key, value]) => `${key}=${JSON.stringify(value)}`)}]`;
  };
  return id.split(SEPARATOR).map(stepText).join('');
}
