// Reads and writes `metadata.managedFields` (apimachinery: pkg/util/managedfields/internal/managedfields.go).
import type { ManagedFieldsEntry } from 'kubernetes-types/meta/v1.d.ts';
import type { Path } from '../../yaml/node.ts';
import type { Kind } from '../api/kind.ts';
import { isObject, type JsonObject, type KubeObject } from '../api/object.ts';
import { childId, type FieldId, fieldsOf, SEPARATOR } from './fields.ts';

export interface Manager {
  /** Without its `fieldsV1`. */
  readonly entry: ManagedFieldsEntry;
  readonly fields: ReadonlySet<FieldId>;
}

/** One name is several managers if it both applies and updates, or updates a subresource or through another version. */
export function isSameManager(a: ManagedFieldsEntry, b: ManagedFieldsEntry): boolean {
  const sameVersion = a.operation === 'Apply' || a.apiVersion === b.apiVersion;
  return a.manager === b.manager && a.operation === b.operation && a.subresource === b.subresource && sameVersion;
}

export function readManagers(entries: readonly ManagedFieldsEntry[] = []): Manager[] {
  return entries.map(({ fieldsV1, ...entry }) => ({ entry, fields: new Set(idsIn(fieldsV1, '')) }));
}

/** An empty map marks a field as owned, and so does `.` for a field that has owned fields inside it. */
function idsIn(tree: unknown, id: FieldId): FieldId[] {
  const entries = isObject(tree) ? Object.entries(tree) : [];
  if (entries.length === 0) return id ? [id] : [];
  return entries.flatMap(([step, below]) => (step === '.' ? id : idsIn(below, childId(id, step))));
}

/** Appliers come first, and then the oldest. A manager that owns nothing is left out. */
export function writeManagers(managers: readonly Manager[]): ManagedFieldsEntry[] | undefined {
  const rank = ({ entry }: Manager): string =>
    [entry.operation, entry.time, entry.manager, entry.subresource].join('\n');
  const entries = managers
    .filter(({ fields }) => fields.size > 0)
    .sort((a, b) => (rank(a) < rank(b) ? -1 : 1))
    .map(({ entry, fields }) => ({ ...entry, fieldsType: 'FieldsV1', fieldsV1: treeOf(fields) }));
  return entries.length > 0 ? entries : undefined;
}

function treeOf(ids: ReadonlySet<FieldId>): JsonObject {
  const root: JsonObject = {};
  for (const id of [...ids].sort()) {
    let tree = root;
    let reached = '';
    for (const step of id.split(SEPARATOR)) {
      if (ids.has(reached)) tree['.'] = {};
      tree[step] ??= {};
      tree = tree[step] as JsonObject;
      reached = childId(reached, step);
    }
  }
  return root;
}

/** Gives the managers of a place in the object: those that own it, or the list or map that is owned whole around it. */
export function ownersIn(object: KubeObject, { schema }: Pick<Kind, 'schema'>): (path: Path) => ManagedFieldsEntry[] {
  const managers = readManagers(object.metadata.managedFields);
  const byPath = new Map(Array.from(fieldsOf(object, schema), ([id, { path }]) => [JSON.stringify(path), id]));
  return (path) => {
    const id = path.map((_, index) => byPath.get(JSON.stringify(path.slice(0, index + 1)))).findLast(Boolean);
    return managers.flatMap(({ entry, fields }) => (id && fields.has(id) ? entry : []));
  };
}
