// The Go types that `kubectl patch --local` takes merge keys from. They differ from a server's OpenAPI: they include
// removed API versions, and lack CustomResourceDefinition. scripts/derive-go-types.ts writes the table.
import table from './go-types.generated.json' with { type: 'json' };
import type { KindName } from './schema.ts';

/** A scalar's Go name, `*T`, `[]T`, `map[]T`, or the number of a struct. */
export type GoType = string;

export interface GoField {
  readonly name: string;
  readonly type: GoType;
  /** `merge` or `replace`, if either. */
  readonly strategy?: string;
  /** Whether `kubectl apply` writes `$retainKeys` for the field, or for each of its items. */
  readonly retainsKeys?: boolean;
  readonly mergeKey: string;
  /** Whether Go omits the field from JSON when it has its zero value. */
  readonly omitEmpty: boolean;
}

export interface GoStruct {
  readonly name: string;
  readonly fields: readonly GoField[];
}

const KINDS = new Map(
  Object.entries(table.kinds).flatMap(([apiVersion, kinds]) =>
    Object.entries(kinds).map(([kind, struct]): [string, GoType] => [`${apiVersion} ${kind}`, String(struct)]),
  ),
);

const structs: GoStruct[] = [];

export function goTypeOf(apiVersion: string, kind: string): GoType | undefined {
  return KINDS.get(`${apiVersion} ${kind}`);
}

export function goKinds(): KindName[] {
  return Object.entries(table.kinds).flatMap(([apiVersion, kinds]) =>
    Object.keys(kinds).map((kind) => ({ apiVersion, kind })),
  );
}

export function withoutPointer(type: GoType): GoType {
  return type.startsWith('*') ? type.slice(1) : type;
}

/** The type's kind, as Go's `reflect.Kind` prints it. */
export function kindOf(type: GoType): string {
  if (type.startsWith('*')) return 'ptr';
  if (type.startsWith('[]')) return 'slice';
  if (type.startsWith('map[]')) return 'map';
  return /^\d/.test(type) ? 'struct' : type;
}

/** The element type of a slice or map. Any other type is returned without its pointer. */
export function elementOf(type: GoType): GoType {
  return withoutPointer(type).replace(/^(map)?\[\]/, '');
}

export function structOf(type: GoType): GoStruct | undefined {
  const index = Number(withoutPointer(type));
  const row = table.structs[index];
  if (row !== undefined) structs[index] ??= readStruct(row);
  return structs[index];
}

/** Finds a struct's field by name. Like encoding/json, it ignores case if there is no exact match. */
export function fieldOf(type: GoType | undefined, name: string): GoField | undefined {
  const fields = type === undefined ? undefined : structOf(type)?.fields;
  return (
    fields?.find((field) => field.name === name) ??
    fields?.find((field) => field.name.toLowerCase() === name.toLowerCase())
  );
}

function readStruct(row: string): GoStruct {
  const [name = '', ...columns] = row.split(' ');
  const fields = columns.map((column): GoField => {
    const [marked = '', type = '', strategies = '', mergeKey = ''] = column.split(':');
    const name = marked.replace('!', '');
    return {
      name,
      type,
      mergeKey,
      omitEmpty: name === marked,
      retainsKeys: strategies.includes('retainKeys'),
      strategy: strategies.split(',').find((one) => one && one !== 'retainKeys'),
    };
  });
  return { name, fields };
}
