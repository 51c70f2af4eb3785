// Server-side apply (structured-merge-diff: merge/update.go; apimachinery: pkg/util/managedfields/internal).
import type { ManagedFieldsEntry } from 'kubernetes-types/meta/v1.d.ts';
import { attempt, Stop } from '../../failure.ts';
import { groupBy } from '../../group.ts';
import { jsonText } from '../../yaml/json-form.ts';
import { NOWHERE } from '../../yaml/node.ts';
import { fromPlain, toPlain } from '../../yaml/plain.ts';
import { readJson } from '../../yaml/read-json.ts';
import { groupOf } from '../api/kind.ts';
import { type KubeObject, LAST_APPLIED, sameJson } from '../api/object.ts';
import { type Conflict, Refusal } from '../api/refusal.ts';
import { appliedFields, compareFields, type FieldId, type Fields, fieldText, SEPARATOR } from './fields.ts';
import { isSameManager, type Manager, readManagers, writeManagers } from './managed-fields.ts';
import { type Change, compareWithOld, entryFor, fieldsIn, ownable, startOf, updated, without } from './managers.ts';
import { merged, withoutFields } from './merge.ts';
import { schemaProblems } from './typed.ts';

/** The object with the configuration merged in and its new `managedFields`, before defaults and validation. */
export function applyConfiguration(
  configuration: KubeObject,
  change: Change & { readonly force?: boolean },
): KubeObject | Refusal {
  const refusal = refusalOf(configuration, change);
  if (refusal) return refusal;
  const managers = managersOf(change);
  const entry = entryFor(change, 'Apply');
  const last = managers.find((manager) => isSameManager(manager.entry, entry));
  const others = managers.filter((manager) => manager !== last);
  const given = fieldsIn(configuration, change);
  const fields = ownable(appliedFields(given), change);

  const whole = merged(startOf(change), configuration, change.kind.schema) as KubeObject;
  // Pruning converts the object to its Go type. On a manager's first apply that happens only after the conflicts.
  const unconvertible = conversionRefusal(configuration, change);
  if (last && unconvertible) return unconvertible;
  const object = pruned(
    whole,
    last?.fields ?? new Set(),
    [appliedFields(given), ...others.map((other) => other.fields)],
    change,
  );
  const after = fieldsIn(object, change);
  const comparison = compareWithOld(after, change);
  const allowed = takenOverByKubectl(change);
  const conflicts = others.flatMap(({ entry: owner, fields: owned }) =>
    inServerOrder([...owned].filter((id) => comparison.changed.has(id) && !allowed.has(id))).map(
      (id): Conflict => ({ owner, field: fieldText(id), path: (given.get(id) ?? after.get(id))?.path ?? [] }),
    ),
  );
  if (conflicts.length > 0 && !change.force)
    return new Refusal('Conflict', conflictMessage(conflicts), { kind: 'conflicts', conflicts });

  if (unconvertible) return unconvertible;

  const time = sameJson(object, change.old) ? last?.entry.time : change.now;
  const managedFields = writeManagers([
    ...others.map((other) => without(other, comparison)),
    { entry: { ...entry, time }, fields },
  ]);
  return { ...object, metadata: { ...withLastApplied(object, configuration, change), managedFields } };
}

function refusalOf(configuration: KubeObject, { kind }: Change): Refusal | undefined {
  const { managedFields } = configuration.metadata ?? {};
  if (managedFields) {
    const text = 'metadata.managedFields must be nil';
    return new Refusal('BadRequest', text, {
      kind: 'not-applicable',
      problems: [{ path: ['metadata', 'managedFields'], text }],
    });
  }
  const problems = schemaProblems(configuration, kind.schema);
  if (problems.length === 0) return undefined;
  const texts = problems.map(({ text }) => text);
  const details = texts.length > 1 ? ['errors:', ...texts].join('\n  ') : texts[0];
  return new Refusal('', `failed to create typed patch object ${described(configuration)}: ${details}`, {
    kind: 'not-applicable',
    problems,
  });
}

function conversionRefusal(configuration: KubeObject, { kind }: Change): Refusal | undefined {
  const mismatch = kind.goType && kind.decode(configuration).mismatch;
  if (!mismatch) return undefined;
  const why = `unable to convert unstructured object to ${kindText(configuration)}: ${mismatch.conversionMessage}`;
  const message = `failed to convert new object ${described(configuration)} to proper version: ${why}`;
  return new Refusal('', message, { kind: 'wrong-type', mismatch });
}

function kindText(object: KubeObject): string {
  return `${groupOf(object) ? '' : '/'}${object.apiVersion}, Kind=${object.kind}`;
}

function described(object: KubeObject): string {
  return `(${object.metadata?.namespace ?? ''}/${object.metadata?.name ?? ''}; ${kindText(object)})`;
}

/** An object that has no `managedFields` gets one manager for all that it holds. */
function managersOf(change: Change): Manager[] {
  const { old } = change;
  const managers = readManagers(old?.metadata.managedFields);
  if (!old || managers.length > 0) return managers;
  return updated([], old, { ...change, old: undefined, manager: 'before-first-apply', subresource: undefined });
}

/** Removes what the manager applied last time and nobody owns now. A field that the schema names goes with all inside it. */
function pruned(
  object: KubeObject,
  last: ReadonlySet<FieldId>,
  owned: readonly ReadonlySet<FieldId>[],
  change: Change,
): KubeObject {
  const fields = fieldsIn(object, change);
  const before = withNamedAncestors(last, fields);
  const now = withNamedAncestors(
    owned.flatMap((ids) => [...ids]),
    fields,
  );
  return withoutFields(object, change.kind.schema, (id) => before.has(id) && !now.has(id)) as KubeObject;
}

function withNamedAncestors(ids: Iterable<FieldId>, fields: Fields): Set<FieldId> {
  const all = new Set(ids);
  for (const id of [...all]) {
    for (let end = id.indexOf(SEPARATOR); end >= 0; end = id.indexOf(SEPARATOR, end + 1)) {
      if (fields.get(id.slice(0, end))?.isNamed) all.add(id.slice(0, end));
    }
  }
  return all;
}

/** The manager `kubectl` takes over, without a conflict, each field that still has its value from client-side apply. */
function takenOverByKubectl(change: Change): Set<FieldId> {
  const { manager, old } = change;
  const text = manager === 'kubectl' && old?.metadata.annotations?.[LAST_APPLIED];
  const node = text && attempt(() => readJson({ file: '', text }));
  if (!old || !node || node instanceof Stop || node.kind !== 'map') return new Set();
  // It takes over nothing if either does not fit the schema, as when a list repeats a key (lastappliedmanager.go).
  if (
    [toPlain(node), { ...old, metadata: { ...old.metadata, managedFields: undefined } }].some(
      (object) => schemaProblems(object, change.kind.schema).length > 0,
    )
  )
    return new Set();
  const lastApplied = fieldsIn(toPlain(node) as KubeObject, change);
  const { changed, removed } = compareFields(lastApplied, fieldsIn(old, change));
  return new Set([...appliedFields(lastApplied)].filter((id) => !changed.has(id) && !removed.has(id)));
}

/** It also keeps the annotation up to date, so that client-side apply can be used again (lastappliedupdater.go). */
function withLastApplied(
  { metadata }: KubeObject,
  configuration: KubeObject,
  { manager }: Change,
): KubeObject['metadata'] {
  if (manager !== 'kubectl' || !metadata.annotations?.[LAST_APPLIED]) return metadata;
  const given = configuration.metadata.annotations;
  const bare = {
    ...configuration,
    metadata: { ...configuration.metadata, annotations: given && { ...given, [LAST_APPLIED]: undefined } },
  };
  return {
    ...metadata,
    annotations: { ...metadata.annotations, [LAST_APPLIED]: `${jsonText(fromPlain(bare, NOWHERE))}\n` },
  };
}

/** At each level, the fields there come before those further in. */
function inServerOrder(ids: readonly FieldId[]): FieldId[] {
  const rank = (id: FieldId): string =>
    id
      .split(SEPARATOR)
      .map((step, at, steps) => (at < steps.length - 1 ? '1' : '0') + step)
      .join(SEPARATOR);
  return ids.toSorted((a, b) => (rank(a) < rank(b) ? -1 : 1));
}

function conflictMessage(conflicts: readonly Conflict[]): string {
  const [only] = conflicts;
  if (only && conflicts.length === 1)
    return `Apply failed with 1 conflict: conflict with ${managerText(only.owner)}: ${only.field}`;
  const byOwner = groupBy(conflicts, ({ owner }) => managerText(owner));
  const lines = [...byOwner.keys()]
    .sort()
    .flatMap((owner) => [`conflicts with ${owner}:`, ...(byOwner.get(owner) ?? []).map(({ field }) => `- ${field}`)]);
  return `Apply failed with ${conflicts.length} conflicts: ${lines.join('\n')}`;
}

function managerText({ manager, operation, subresource, apiVersion }: ManagedFieldsEntry): string {
  return `"${manager}"${subresource ? ` with subresource "${subresource}"` : ''}${operation === 'Update' ? ` using ${apiVersion}` : ''}`;
}
