import type { Node } from '../yaml/node.ts';
import type { Definition } from './catalog.ts';

/** An `object` has named fields, and a `map` takes any key. A `quantity` is a string or a number, such as `500m` or `2`. */
export type FieldType =
  'string' | 'integer' | 'number' | 'boolean' | 'int-or-string' | 'quantity' | 'list' | 'map' | 'object' | 'any';

/** Details of a field that help to explain it, and that do not affect a build. */
export interface FieldDetails {
  /** Text, with code between backticks. */
  readonly description?: string;
  /** For a deprecated field: the field to use instead. */
  readonly successor?: string;
  readonly default?: Node;
  /** `x-kubernetes-list-type`, and for `map` the `x-kubernetes-list-map-keys`. */
  readonly listType?: 'atomic' | 'set' | 'map';
  readonly listMapKeys?: readonly string[];
  /** `x-kubernetes-map-type`. */
  readonly mapType?: 'atomic' | 'granular';
  /** True if the listed fields may be incomplete, so an unlisted field is not an error. */
  readonly isOpen?: boolean;
}

/** The schema of one field. Looking up the same field twice gives the same object. Types may be recursive. */
export interface FieldSchema extends FieldDetails {
  readonly type: FieldType;
  /** The short name of an object's definition, such as `Container`. */
  readonly typeName?: string;
  readonly fieldNames: readonly string[];
  /** The values that a string may take, where they are listed. */
  readonly choices: readonly string[];
  /** A map's field, or undefined where the schema has nothing to say about it. */
  field(name: string): FieldSchema | undefined;
  /** A list's items. */
  items(): FieldSchema | undefined;
  /** `x-kubernetes-patch-strategy`, split at commas: `merge`, `replace`, `retainKeys`. */
  readonly strategies: readonly string[];
  /** The fields that identify an item of this list, in the tool that the schema belongs to. */
  readonly mergeKeys: readonly string[];
}

export interface KindName {
  readonly apiVersion: string;
  readonly kind: string;
}

export interface Schema {
  /** Undefined for a kind that the schema does not describe. */
  resource(apiVersion: string, kind: string): FieldSchema | undefined;
  isClusterScoped(apiVersion: string, kind: string): boolean;
  /** Converts a definition from outside the schema, such as a comment, resolving its references in this schema. */
  interpret(definition: Definition): FieldSchema | undefined;
  /** Every kind that it describes. */
  kinds(): readonly KindName[];
  /** Whether it comes from a kustomization's `openapi` field. */
  readonly custom: boolean;
}

/** What the schema says about the place that `path` leads to. */
export function schemaAt(root: FieldSchema | undefined, path: readonly (string | number)[]): FieldSchema | undefined {
  return path.reduce((schema, step) => (typeof step === 'number' ? schema?.items() : schema?.field(step)), root);
}
