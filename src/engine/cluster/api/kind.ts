import type { GoType } from '../../schema/go-types.ts';
import type { FieldSchema } from '../../schema/schema.ts';
import type { Path } from '../../yaml/node.ts';
import type { FieldError, ServerWarning } from './field-error.ts';
import type { KubeObject } from './object.ts';

export type Subresource = 'status' | 'scale';

/** What discovery says of one version of a kind. */
export interface KindNames {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  /** Where missing, it is the kind in lower case. */
  readonly singular?: string;
  readonly namespaced: boolean;
  readonly shortNames: readonly string[];
  readonly categories: readonly string[];
  readonly subresources: readonly string[];
}

/** A value that its field's type cannot hold. The server words this in two ways, by how the object reached it. */
export interface TypeMismatch {
  readonly path: Path;
  /** From decoding JSON text. */
  readonly message: string;
  /** From converting the result of a strategic merge. */
  readonly conversionMessage: string;
}

export interface Decoded {
  /** Without unknown fields and empty values, and with quantities in canonical form. */
  readonly object: KubeObject;
  readonly unknownFields: readonly Path[];
  readonly mismatch?: TypeMismatch;
}

/** What a kind's strategy may ask of the rest of the cluster. */
export interface ClusterState {
  list(apiVersion: string, kind: string): readonly KubeObject[];
}

/** A check that the server makes and Patchlab could not. While there is one, nothing may be called accepted. */
export interface Unchecked {
  /** Completes "Patchlab did not check …", with code between backticks. */
  readonly what: string;
  readonly path: Path;
}

/** What validation adds to, besides its errors. */
export interface Notes {
  readonly warnings: ServerWarning[];
  readonly unchecked: Unchecked[];
}

/** Where a custom resource holds the values of its `scale` subresource. */
export interface ScalePaths {
  readonly replicas: Path;
  readonly statusReplicas: Path;
  readonly selector?: Path;
}

/** How the server treats one kind, built in or custom. A write calls these in order, and they change `object` in place. */
export interface Kind extends KindNames {
  /** What a strategic merge goes by. A kind without one takes no such patch. */
  readonly goType?: GoType;
  /** What field ownership goes by. Without one, maps are merged key by key and lists are replaced. */
  readonly schema?: FieldSchema;
  /** Set for a kind that a CustomResourceDefinition defines. */
  readonly isCustom?: boolean;
  readonly scale?: ScalePaths;
  /** Whether replacing an object that does not exist creates it. */
  readonly createsOnUpdate?: boolean;
  decode(value: unknown): Decoded;
  setDefaults(object: KubeObject): void;
  /** The result of a server-side apply skips this, so there a custom resource's null is refused. */
  dropNulls?(object: KubeObject): void;
  /** Admission, and the fields that the server sets or keeps. `old` is missing for a new object. May throw a Refusal. */
  prepare(object: KubeObject, old: KubeObject | undefined, cluster: ClusterState): void;
  /** Missing where Patchlab does not know the kind's rules, so that nothing may be called accepted. */
  validate?(
    object: KubeObject,
    old: KubeObject | undefined,
    subresource: Subresource | undefined,
    notes: Notes,
  ): FieldError[];
  warnings?(object: KubeObject, old: KubeObject | undefined): ServerWarning[];
  /** A copy of a stored object as this version reads it, by the definition as it is now. */
  fromStorage?(object: KubeObject): KubeObject;
}

export function groupOf({ apiVersion }: Pick<KindNames, 'apiVersion'>): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

/** As in `deployments.apps` or `Deployment.apps`. The core group has no suffix. */
export function withGroup(name: string, kind: Pick<KindNames, 'apiVersion'>): string {
  return [name, groupOf(kind)].filter(Boolean).join('.');
}
