// The Go types that `kubectl patch --local` merges by, as a Schema.
import { type Definition, schemaOf } from './catalog.ts';
import { elementOf, type GoType, goKinds, goTypeOf, kindOf, structOf, withoutPointer } from './go-types.ts';
import type { FieldDetails, FieldType, Schema } from './schema.ts';

/** `detailsOf` is asked about each `Struct` and `Struct.field`. */
export function goTypesSchema(detailsOf: (name: string) => FieldDetails | undefined = () => undefined): Schema {
  function definition(ref: string): Definition | undefined {
    const struct = structOf(ref.slice(0, ref.indexOf('.')));
    const fields = struct?.fields.map(({ name, type, strategy, mergeKey }): [string, Definition] => {
      const merging = { strategies: strategy ? [strategy] : [], mergeKeys: mergeKey ? [mergeKey] : [] };
      return [name, { ...definitionOf(type), ...merging, details: detailsOf(`${struct.name}.${name}`) }];
    });
    return struct && { type: 'object', fields: new Map(fields), details: detailsOf(struct.name) };
  }
  function nameOf(apiVersion: string, kind: string): string | undefined {
    const type = goTypeOf(apiVersion, kind);
    return type === undefined ? undefined : definitionOf(type).ref;
  }
  return schemaOf([{ definition, nameOf, isClusterScoped: () => undefined, kinds: goKinds }]);
}

export const GO_TYPES_SCHEMA: Schema = goTypesSchema();

/** Structs that write their own JSON. */
const OPAQUE = new Map<string | undefined, FieldType>([
  ['Quantity', 'quantity'],
  ['IntOrString', 'int-or-string'],
  ['Time', 'string'],
  ['MicroTime', 'string'],
  ['RawExtension', 'any'],
  ['FieldsV1', 'any'],
]);

function definitionOf(goType: GoType): Definition {
  const type = withoutPointer(goType);
  const opaque = type === '[]uint8' ? 'string' : OPAQUE.get(structOf(type)?.name);
  if (opaque) return { type: opaque };
  switch (kindOf(type)) {
    case 'slice':
      return { type: 'list', items: definitionOf(elementOf(type)) };
    case 'map':
      return { type: 'map', values: definitionOf(elementOf(type)) };
    case 'struct':
      // `ref` starts with the struct's number, for the lookup, and ends with its name, which becomes `typeName`.
      return { type: 'object', ref: `${type}.${structOf(type)?.name}` };
    default:
      return { type: scalarType(type) };
  }
}

function scalarType(type: GoType): FieldType {
  if (/^u?int\d*$/.test(type)) return 'integer';
  return type === 'bool' ? 'boolean' : type === 'string' ? 'string' : 'any';
}
