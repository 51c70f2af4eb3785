// Who owns what after a write (structured-merge-diff: merge/update.go; apimachinery: pkg/util/managedfields/internal).
import type { ManagedFieldsEntry } from 'kubernetes-types/meta/v1.d.ts';
import type { Kind, Subresource } from '../api/kind.ts';
import { type KubeObject, valueAt } from '../api/object.ts';
import {
  type Comparison,
  compareFields,
  type FieldId,
  type Fields,
  fieldsOf,
  idOf,
  isWithin,
  SEPARATOR,
} from './fields.ts';
import { isSameManager, type Manager, readManagers, writeManagers } from './managed-fields.ts';

/** A write, as ownership sees it. */
export interface Change {
  readonly kind: Kind;
  readonly old: KubeObject | undefined;
  readonly manager: string;
  readonly subresource?: Subresource;
  readonly now: string;
}

const NEVER_OWNED = new Set([
  ...['apiVersion', 'kind', 'metadata'].map((key) => idOf(key)),
  ...['name', 'namespace', 'creationTimestamp', 'selfLink', 'uid', 'generation', 'resourceVersion'].map((key) =>
    idOf('metadata', key),
  ),
]);

/** Leaves out the object's identity, and the part that this kind of request cannot change. */
export function ownable(ids: Iterable<FieldId>, { kind, subresource }: Change): Set<FieldId> {
  const ignored = subresource === 'status' ? idOf('spec') : kind.subresources.includes('status') && idOf('status');
  return new Set([...ids].filter((id) => !NEVER_OWNED.has(id) && !(ignored && isWithin(id, ignored))));
}

/** A new object starts from its type's zero value, so that nobody owns the maps that are always there. */
export function startOf({ kind, old }: Change): KubeObject {
  return old ?? kind.decode({ apiVersion: kind.apiVersion, kind: kind.kind, metadata: {} }).object;
}

export function fieldsIn(object: KubeObject, { kind }: Change): Fields {
  return fieldsOf({ ...object, metadata: { ...object.metadata, managedFields: undefined } }, kind.schema);
}

export function compareWithOld(fields: Fields, change: Change): Comparison {
  const { changed, removed } = compareFields(fieldsIn(startOf(change), change), fields);
  return { changed: ownable(changed, change), removed: ownable(removed, change) };
}

export function entryFor({ kind, manager, subresource }: Change, operation: 'Apply' | 'Update'): ManagedFieldsEntry {
  return { manager, operation, subresource, apiVersion: kind.apiVersion };
}

/** A manager loses the fields that someone else changes or removes. */
export function without({ entry, fields }: Manager, { changed, removed }: Comparison): Manager {
  return { entry, fields: new Set([...fields].filter((id) => !changed.has(id) && !removed.has(id))) };
}

/** For any write but a server-side apply: the writer takes the fields that it changes, and never meets a conflict. */
export function recordUpdate(object: KubeObject, change: Change): void {
  // A client may rewrite the list itself, as kubectl does to move an object to server-side apply. `[{}]` clears it.
  const given = change.subresource ? undefined : object.metadata.managedFields;
  const managers = readManagers(given ?? change.old?.metadata.managedFields).filter(({ entry }) => entry.operation);
  const isTracked = !change.old || managers.length > 0;
  // An item without its key cannot be named. The write goes through, and the object loses its managers.
  const isUntyped = [...fieldsIn(object, change).keys()].some((id) => id.endsWith(`${SEPARATOR}k:{}`));
  // A Scale has only the managers of the replicas, and an object without managers is not tracked.
  const path = (change.kind.scale?.replicas ?? ['spec', 'replicas']) as string[];
  const replicas = idOf(...path);
  const isScale = change.subresource === 'scale';
  if (isUntyped || !isTracked) object.metadata.managedFields = undefined;
  else if (isScale && !managers.some(({ fields }) => fields.has(replicas)))
    object.metadata.managedFields = writeManagers(managers);
  else {
    const all = updated(managers, object, change);
    // A Scale leaves out a count of zero, so scaling to zero removes the field and nobody owns it.
    const removed = new Set(isScale && valueAt(object, path) === 0 ? [replicas] : []);
    object.metadata.managedFields = writeManagers(
      all.map((manager) => without(manager, { changed: new Set(), removed })),
    );
  }
}

export function updated(managers: readonly Manager[], object: KubeObject, change: Change): Manager[] {
  const comparison = compareWithOld(fieldsIn(object, change), change);
  const kept = managers.map((manager) => without(manager, comparison));
  if (comparison.changed.size === 0) return kept;
  const entry = { ...entryFor(change, 'Update'), time: change.subresource === 'scale' ? undefined : change.now };
  const own = kept.find((manager) => isSameManager(manager.entry, entry));
  return [
    ...kept.filter((manager) => manager !== own),
    { entry, fields: new Set([...(own?.fields ?? []), ...comparison.changed]) },
  ];
}
