// The server's answer to a request that fails: a Status, as in apimachinery: pkg/api/errors/errors.go.
import type { ManagedFieldsEntry, ObjectMeta } from 'kubernetes-types/meta/v1.d.ts';
import type { Stop } from '../../failure.ts';
import type { MapNode, Path } from '../../yaml/node.ts';
import { type FieldError, fieldErrorText, fieldName } from './field-error.ts';
import { type KindNames, type TypeMismatch, withGroup } from './kind.ts';

export type Reason =
  | 'BadRequest'
  | 'Invalid'
  | 'NotFound'
  | 'AlreadyExists'
  | 'Conflict'
  | 'Forbidden'
  | 'UnsupportedMediaType'
  | 'InternalError'
  /** For an error that the server did not classify. */
  | '';

/** A field that a server-side apply would change, and that another manager owns. */
export interface Conflict {
  readonly owner: ManagedFieldsEntry;
  /** As the server names it. */
  readonly field: string;
  readonly path: Path;
}

/** Why, in more detail than the server gives. Paths lead into `Refusal.object`. */
export type Cause =
  | { readonly kind: 'invalid'; readonly errors: readonly FieldError[] }
  | { readonly kind: 'wrong-type'; readonly mismatch: TypeMismatch }
  | { readonly kind: 'unknown-fields'; readonly paths: readonly Path[] }
  | { readonly kind: 'conflicts'; readonly conflicts: readonly Conflict[] }
  /** A server-side apply that does not fit the schema, or that has `managedFields`. */
  | { readonly kind: 'not-applicable'; readonly problems: readonly { path: Path; text: string }[] }
  | { readonly kind: 'patch-failed'; readonly stop: Stop }
  | { readonly kind: 'identity-changed'; readonly path: Path }
  | { readonly kind: 'not-found' | 'already-exists' | 'outdated'; readonly names: KindNames; readonly name: string }
  | { readonly kind: 'no-subresource' | 'no-strategic-merge' | 'patch-form' | 'namespace-terminating' };

export class Refusal extends Error {
  readonly reason: Reason;
  override readonly cause: Cause;
  /** The `details` of an Invalid status, which kubectl prints in place of the message. */
  details?: { readonly kind: string; readonly name: string; readonly causes: readonly string[] };
  /** The object that was refused, with each value at the text that set it. */
  object?: MapNode;
  /** What the server warned of before it refused, such as an unknown field. */
  warnings?: readonly { readonly text: string; readonly path: Path }[];

  constructor(reason: Reason, message: string, cause: Cause) {
    super(message);
    this.reason = reason;
    this.cause = cause;
  }
}

export function notFound(names: KindNames, name: string): Refusal {
  return new Refusal('NotFound', `${withGroup(names.plural, names)} "${name}" not found`, {
    kind: 'not-found',
    names,
    name,
  });
}

export function invalid(
  names: Pick<KindNames, 'apiVersion' | 'kind'>,
  name: string,
  errors: readonly FieldError[],
  cause: Cause = { kind: 'invalid', errors },
): Refusal {
  const causes = errors.map(fieldErrorText);
  const distinct = [...new Set(causes)];
  const all = distinct.length > 1 ? `[${distinct.join(', ')}]` : distinct[0];
  const refusal = new Refusal('Invalid', `${withGroup(names.kind, names)} "${name}" is invalid: ${all}`, cause);
  refusal.details = { kind: names.kind, name, causes };
  return refusal;
}

/** The cause of a refusal that is about one field, though the server's message does not name it. */
export function refusedAt(path: Path, detail: string): Cause {
  return { kind: 'invalid', errors: [{ type: 'Forbidden', field: fieldName(path), path, detail }] };
}

/** An admission plugin's refusal. */
export function notAdmitted(plural: string, metadata: ObjectMeta | undefined, path: Path, why: string): Refusal {
  return new Refusal(
    'Forbidden',
    `${plural} "${metadata?.generateName ?? metadata?.name}" is forbidden: ${why}`,
    refusedAt(path, why),
  );
}

/** The request is about another object, or another version of it, than the one that is stored. */
export function outdated(names: KindNames, name: string, why: string): Refusal {
  const message = `Operation cannot be fulfilled on ${withGroup(names.plural, names)} "${name}": ${why}`;
  return new Refusal('Conflict', message, { kind: 'outdated', names, name });
}
