// Turns catalogs of definitions, built in or from a file, into a Schema. Definitions are read on first use.
import { memoize } from '../memoize.ts';
import type { FieldDetails, FieldSchema, FieldType, KindName, Schema } from './schema.ts';

export interface Definition {
  readonly type: FieldType;
  /** The name of the definition that this one refers to, like OpenAPI's `$ref`. */
  readonly ref?: string;
  /** A schema from elsewhere that stands for this definition. */
  readonly resolved?: FieldSchema;
  readonly fields?: ReadonlyMap<string, Definition>;
  /** A map's values. */
  readonly values?: Definition;
  readonly items?: Definition;
  readonly choices?: readonly string[];
  readonly strategies?: readonly string[];
  readonly mergeKeys?: readonly string[];
  readonly details?: FieldDetails;
}

export interface Catalog {
  definition(name: string): Definition | undefined;
  /** The name of a kind's definition. */
  nameOf(apiVersion: string, kind: string): string | undefined;
  /** Undefined where the catalog does not know the kind's scope. */
  isClusterScoped(apiVersion: string, kind: string): boolean | undefined;
  kinds(): readonly KindName[];
}

const NONE: readonly string[] = [];

/** Where catalogs disagree, the earlier one wins. */
export function schemaOf(catalogs: readonly Catalog[]): Schema {
  function first<T>(ask: (catalog: Catalog) => T | undefined): T | undefined {
    for (const catalog of catalogs) {
      const answer = ask(catalog);
      if (answer !== undefined) return answer;
    }
    return undefined;
  }

  const named = new Map<string, FieldSchema | undefined>();

  function resolve(name: string): FieldSchema | undefined {
    if (named.has(name)) return named.get(name);
    // Store a placeholder first, so that a cycle of references resolves to undefined.
    named.set(name, undefined);
    const definition = first((catalog) => catalog.definition(name));
    const view = definition && viewOf(definition);
    named.set(name, view && { ...view, typeName: name.slice(name.lastIndexOf('.') + 1) });
    return named.get(name);
  }

  const viewOf = memoize((definition: Definition): FieldSchema | undefined => {
    const { type, ref, fields, values, items, choices = NONE, strategies = NONE, mergeKeys = NONE } = definition;
    if (definition.resolved) return definition.resolved;
    if (ref !== undefined) {
      const target = resolve(ref);
      const own = { ...definition.details, ...(strategies.length > 0 && { strategies }) };
      return target && Object.keys(own).length > 0 ? { ...target, ...own } : target;
    }
    return {
      ...definition.details,
      type,
      fieldNames: fields ? [...fields.keys()] : NONE,
      choices,
      strategies,
      mergeKeys,
      field(name) {
        const field = fields?.get(name) ?? values;
        return field && viewOf(field);
      },
      items: () => items && viewOf(items),
    };
  });

  return {
    resource(apiVersion, kind) {
      const name = first((catalog) => catalog.nameOf(apiVersion, kind));
      return name === undefined ? undefined : resolve(name);
    },
    isClusterScoped: (apiVersion, kind) => first((catalog) => catalog.isClusterScoped(apiVersion, kind)) ?? false,
    interpret: viewOf,
    kinds() {
      const all = catalogs.flatMap((catalog) => catalog.kinds());
      return [...new Map(all.map((name) => [`${name.apiVersion} ${name.kind}`, name])).values()];
    },
    custom: false,
  };
}
