// The way of every create and update, from the body of the request to the stored object
// (apiserver: pkg/endpoints/handlers, pkg/registry/rest and pkg/registry/generic/registry/store.go).
import type { MapNode, Node, Path } from '../../yaml/node.ts';
import { toPlain } from '../../yaml/plain.ts';
import { fieldName, type ServerWarning } from '../api/field-error.ts';
import { type Kind, type Notes, type Subresource, type Unchecked, withGroup } from '../api/kind.ts';
import { copyOf, type KubeObject, sameJson } from '../api/object.ts';
import { type Cause, invalid, Refusal } from '../api/refusal.ts';
import { placed } from './spans.ts';
import type { Store, Stored } from './store.ts';

export interface WriteOptions {
  /** The field manager, such as `kubectl-patch`. */
  readonly manager: string;
  /** What an unknown field does. */
  readonly fieldValidation: 'Strict' | 'Warn' | 'Ignore';
  readonly dryRun?: boolean;
  readonly subresource?: Subresource;
}

export interface Written {
  readonly before?: Stored;
  /** The same as `before` where nothing changed. */
  readonly after: Stored;
  /** The object as it reached decoding, before defaults. Paths of warnings lead into it. */
  readonly sent: Node;
  readonly warnings: readonly ServerWarning[];
  /** What the server would check and Patchlab did not. The write is known to be accepted only if this is empty. */
  readonly unchecked: readonly Unchecked[];
  /** Set where the write took the last finalizer off an object that was being deleted. */
  readonly deleted?: boolean;
}

/** Words a decoding error for the kind of request that it came in. */
export type Undecodable = (text: (mismatch: 'message' | 'conversionMessage') => string, cause: Cause) => Refusal;

/** The object with its defaults, and a warning for each field that was dropped. */
export function decodeBody(
  kind: Pick<Kind, 'decode' | 'setDefaults'>,
  body: Node,
  { fieldValidation }: WriteOptions,
  undecodable: Undecodable,
): { object: KubeObject; warnings: ServerWarning[] } {
  const { object, unknownFields, mismatch } = kind.decode(toPlain(body));
  const textOf = (path: Path): string => `unknown field "${fieldName(path)}"`;
  if (mismatch)
    throw about(
      body,
      undecodable((form) => mismatch[form], { kind: 'wrong-type', mismatch }),
    );
  if (fieldValidation === 'Strict' && unknownFields.length > 0) {
    const text = `strict decoding error: ${unknownFields.map(textOf).join(', ')}`;
    throw about(
      body,
      undecodable(() => text, { kind: 'unknown-fields', paths: unknownFields }),
    );
  }
  kind.setDefaults(object);
  const warnings = fieldValidation === 'Warn' ? unknownFields.map((path) => ({ text: textOf(path), path })) : [];
  return { object: kind.decode(object).object, warnings };
}

export interface Write {
  readonly kind: Kind;
  /** Decoded, and changed in place from here on. */
  readonly object: KubeObject;
  readonly sent: Node;
  readonly old?: Stored;
  readonly options: WriteOptions;
  readonly warnings: readonly ServerWarning[];
}

export function write(store: Store, request: Write): Written {
  const { kind, sent, old, options } = request;
  const given = prepared(store, request);
  const nodeOf = (value: KubeObject): MapNode => placed(value, sent, old?.node);
  const notes: Notes = { warnings: [...request.warnings], unchecked: [] };
  const { warnings, unchecked } = notes;
  if (!kind.validate) unchecked.push({ path: [], what: `the rules for a ${kind.kind}` });
  const errors = kind.validate?.(given, old?.object, options.subresource, notes) ?? [];
  if (errors.length > 0) {
    const refusal = invalid(kind, given.metadata.name ?? '', errors);
    refusal.warnings = request.warnings;
    throw about(nodeOf(given), refusal);
  }
  if (!options.subresource) warnings.push(...(kind.warnings?.(given, old?.object) ?? []));
  const object = kind.fromStorage?.(given) ?? given;
  if (old && sameJson(withoutTimes(object), withoutTimes(old.object)))
    return { before: old, after: old, sent, warnings, unchecked };

  const { namespace, name = '', deletionTimestamp, finalizers } = object.metadata;
  if (!old && store.get(kind, namespace, name)) {
    const message = `${withGroup(kind.plural, kind)} "${name}" already exists`;
    throw about(sent, new Refusal('AlreadyExists', message, { kind: 'already-exists', names: kind, name }));
  }
  const deleted = deletionTimestamp !== undefined && !finalizers && kind.kind !== 'Namespace';
  if (!options.dryRun && !deleted) object.metadata.resourceVersion = store.nextResourceVersion;
  const after = { object, node: nodeOf(object) };
  if (!options.dryRun) store.set(object, deleted ? null : after);
  return { before: old, after, sent, warnings, unchecked, deleted };
}

/** The object as it is validated and stored. */
function prepared(store: Store, { kind, object, sent, old: stored, options }: Write): KubeObject {
  const old = copyOf(stored?.object);
  if (old) keepServerFields(kind, object, old, sent);
  else setServerFields(store, object);
  if (options.subresource === 'status') {
    const { managedFields } = object.metadata;
    const metadata = kind.isCustom ? { ...old?.metadata, managedFields } : object.metadata;
    return { ...(old as KubeObject), metadata, status: object.status };
  }
  if (kind.subresources.includes('status')) object.status = old?.status;
  kind.prepare(object, old, store);
  // Reading it back from storage applies the defaults again.
  const decoded = kind.decode(object).object;
  kind.setDefaults(decoded);
  return kind.decode(decoded).object;
}

function setServerFields(store: Store, { metadata }: KubeObject): void {
  const uid = store.nextUid;
  if (metadata.generateName) metadata.name ??= metadata.generateName.slice(0, 58) + uid.slice(-5);
  Object.assign(metadata, { uid, creationTimestamp: store.now });
  metadata.deletionTimestamp = metadata.deletionGracePeriodSeconds = metadata.selfLink = undefined;
}

function keepServerFields(kind: Kind, { metadata }: KubeObject, { metadata: old }: KubeObject, sent: Node): void {
  const { name = '', resourceVersion, generation, creationTimestamp } = old;
  if ((metadata.resourceVersion ?? resourceVersion) !== resourceVersion) {
    const advice = 'the object has been modified; please apply your changes to the latest version and try again';
    const message = `Operation cannot be fulfilled on ${withGroup(kind.plural, kind)} "${name}": ${advice}`;
    throw about(sent, new Refusal('Conflict', message, { kind: 'outdated', names: kind, name }));
  }
  Object.assign(metadata, { resourceVersion, generation, creationTimestamp });
  metadata.uid ??= old.uid;
  metadata.deletionTimestamp = old.deletionTimestamp ?? metadata.deletionTimestamp;
  metadata.deletionGracePeriodSeconds ??= old.deletionGracePeriodSeconds;
}

export function about(object: Node, refusal: Refusal): Refusal {
  if (object.kind === 'map') refusal.object ??= object;
  return refusal;
}

/** A write that would only renew the times in `managedFields` changes nothing (handlers/fieldmanager/equality.go). */
function withoutTimes(object: KubeObject): KubeObject {
  const managedFields = object.metadata.managedFields?.map((entry) => ({ ...entry, time: undefined }));
  return { ...object, metadata: { ...object.metadata, managedFields } };
}
