// The two edits of a server-side apply: merging the configuration in, and removing what it no longer holds.
import { groupBy } from '../../group.ts';
import type { FieldSchema } from '../../schema/schema.ts';
import { isObject, own } from '../api/object.ts';
import { childId, type FieldId, isGranular, itemStep } from './fields.ts';

/** Null deletes nothing from a map or list that is merged piece by piece. */
export function merged(live: unknown, applied: unknown, schema: FieldSchema | undefined): unknown {
  if (applied === undefined || (applied === null && isGranular(live, schema) && Object.keys(live as object).length > 0))
    return live;
  if (!isGranular(applied, schema)) return applied;
  if (Array.isArray(applied)) return mergedItems(Array.isArray(live) ? live : [], applied, schema as FieldSchema);
  const [old, given] = [isObject(live) ? live : {}, applied as Record<string, unknown>];
  return Object.fromEntries(
    Object.keys({ ...old, ...given }).map((key) => [key, merged(own(old, key), own(given, key), schema?.field(key))]),
  );
}

/**
 * The applied items come in their own order. Each other item stays behind the shared item that it followed, as far as
 * the two orders agree, and before any new ones (structured-merge-diff: typed/merge.go).
 */
function mergedItems(live: readonly unknown[], applied: readonly unknown[], schema: FieldSchema): unknown[] {
  const stepOf = (item: unknown): string => itemStep(item, schema);
  const liveItems = groupBy(live, stepOf);
  const appliedSteps = new Set(applied.map(stepOf));
  const shared = [...appliedSteps].filter((step) => liveItems.has(step)).reverse();
  const result: unknown[] = [];
  let next = 0;
  /** Passes the live items up to the next shared one that is due, keeping those that are not applied. */
  function keepOthers(): void {
    for (; next < live.length && stepOf(live[next]) !== shared.at(-1); next++) {
      if (!appliedSteps.has(stepOf(live[next]))) result.push(live[next]);
    }
  }
  for (const item of applied) {
    keepOthers();
    const namesakes = liveItems.get(stepOf(item)) ?? [];
    if (namesakes.length > 0) shared.pop();
    result.push(merged(namesakes.length === 1 ? namesakes[0] : undefined, item, schema.items()));
  }
  keepOthers();
  return result;
}

/** A map or list that loses all that it held becomes null, and so gets its default again. */
export function withoutFields(
  value: unknown,
  schema: FieldSchema | undefined,
  isGone: (id: FieldId) => boolean,
  id = '',
): unknown {
  if (!isGranular(value, schema)) return value;
  const isList = Array.isArray(value);
  const entries = Object.entries(value as object);
  const kept = entries.flatMap(([key, child]) => {
    const below = childId(id, isList ? itemStep(child, schema as FieldSchema) : `f:${key}`);
    return isGone(below)
      ? []
      : [[key, withoutFields(child, isList ? schema?.items() : schema?.field(key), isGone, below)]];
  });
  if (kept.length === 0 && entries.length > 0) return null;
  return isList ? kept.map(([, item]) => item) : Object.fromEntries(kept);
}
