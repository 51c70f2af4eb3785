// The compact form of the built-in schemas, which scripts/derive-schemas.ts writes.
import type { Catalog, Definition } from './catalog.ts';
import type { FieldType } from './schema.ts';

export interface ApiVersionRow {
  /** The package that defines this API version's kinds. */
  package: string;
  kinds: string[];
  namespaced: string[];
  clusterScoped: string[];
}

export interface Table {
  apiVersions: Record<string, ApiVersionRow>;
  /**
   * Each type's fields, with spaces between: `name[:type[:strategies[:mergeKeys]]]`, as in `env:[]EnvVar:merge:name`.
   * A type is a FieldType (`string` if left out), `[]T`, `{}T`, `=one|of`, or a definition, in full if from another package.
   */
  packages: Record<string, Record<string, string>>;
}

function own<T>(record: Record<string, T> | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

/** A table may leave out the types that are the same in `base`. */
export function tableCatalog(table: Table, base?: Table): Catalog {
  const rows = new Map(Object.entries(table.apiVersions));
  return {
    definition(name) {
      const dot = name.lastIndexOf('.');
      const [pkg, type] = [name.slice(0, dot), name.slice(dot + 1)];
      const types = own(table.packages, pkg);
      const line = types && (own(types, type) ?? own(base?.packages[pkg], type));
      if (line === undefined) return undefined;
      return { type: 'object', fields: new Map(line.split(' ').map((field) => readField(field, pkg))) };
    },
    nameOf(apiVersion, kind) {
      const row = rows.get(apiVersion);
      return row?.kinds.includes(kind) ? `${row.package}.${kind}` : undefined;
    },
    isClusterScoped(apiVersion, kind) {
      const row = rows.get(apiVersion);
      if (row?.namespaced.includes(kind)) return false;
      return row?.clusterScoped.includes(kind) || undefined;
    },
    kinds: () => [...rows].flatMap(([apiVersion, { kinds }]) => kinds.map((kind) => ({ apiVersion, kind }))),
  };
}

function readField(text: string, pkg: string): [string, Definition] {
  const [name = '', type = 'string', strategies, mergeKeys] = text.split(':');
  return [name, { ...readType(type, pkg), strategies: strategies?.split(','), mergeKeys: mergeKeys?.split(',') }];
}

function readType(text: string, pkg: string): Definition {
  if (text.startsWith('[]')) return { type: 'list', items: readType(text.slice(2), pkg) };
  if (text.startsWith('{}')) return { type: 'map', values: readType(text.slice(2), pkg) };
  if (text.startsWith('=')) return { type: 'string', choices: text.slice(1).split('|') };
  if (text.includes('.')) return { type: 'object', ref: text };
  return /^[A-Z]/.test(text) ? { type: 'object', ref: `${pkg}.${text}` } : { type: text as FieldType };
}
