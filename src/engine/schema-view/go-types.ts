// The Go types that `kubectl patch --local` merges by, as a Schema.
import { type Definition, schemaOf } from '../schema/catalog.ts';
import { elementOf, type GoType, goKinds, goTypeOf, kindOf, structOf, withoutPointer } from '../schema/go-types.ts';
import type { FieldType, Schema } from '../schema/schema.ts';

export const GO_TYPES_SCHEMA: Schema = schemaOf([
  {
    definition(name) {
      const fields = structOf(name.slice(0, name.indexOf('.')))?.fields.map(
        ({ name, type, strategy, mergeKey }): [string, Definition] => [
          name,
          { ...definitionOf(type), strategies: strategy ? [strategy] : [], mergeKeys: mergeKey ? [mergeKey] : [] },
        ],
      );
      return fields && { type: 'object', fields: new Map(fields) };
    },
    nameOf(apiVersion, kind) {
      const type = goTypeOf(apiVersion, kind);
      return type === undefined ? undefined : definitionOf(type).ref;
    },
    isClusterScoped: () => undefined,
    kinds: goKinds,
  },
]);

function definitionOf(goType: GoType): Definition {
  const type = withoutPointer(goType);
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
