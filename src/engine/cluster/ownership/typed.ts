// Server-side apply checks a configuration against the schema first, in words of its own
// (structured-merge-diff: typed/validate.go).
import { goQuote, goValue } from '../../go-format.ts';
import type { FieldSchema } from '../../schema/schema.ts';
import { NOWHERE, type Path } from '../../yaml/node.ts';
import { fromPlain } from '../../yaml/plain.ts';
import { isObject } from '../api/object.ts';
import { fieldText, isGranular, itemStep } from './fields.ts';

interface Problem {
  readonly path: Path;
  readonly text: string;
}

export function schemaProblems(value: unknown, schema: FieldSchema | undefined, path: Path = [], name = ''): Problem[] {
  if (!schema || value === null || value === undefined) return [];
  const wrong = typeProblem(value, schema);
  if (wrong) return [{ path, text: `${name}: ${wrong}` }];
  if (Array.isArray(value)) return itemProblems(value, schema, path, name);
  if (!isObject(value) || schema.type === 'any') return [];
  return Object.entries(value).flatMap(([key, child]) => {
    const field = schema.field(key);
    if (field || schema.isOpen) return schemaProblems(child, field, [...path, key], `${name}.${key}`);
    return { path: [...path, key], text: `${name}.${key}: field not declared in schema` };
  });
}

function itemProblems(items: readonly unknown[], schema: FieldSchema, path: Path, name: string): Problem[] {
  const seen = new Set<string>();
  return items.flatMap((item, index) => {
    const at = [...path, index];
    if (!isGranular(items, schema)) return schemaProblems(item, schema.items(), at, `${name}[${index}]`);
    const step = itemStep(item, schema);
    const element = `${name}: element ${index}: associative list with keys`;
    if (schema.listType === 'map' && !isObject(item))
      return { path: at, text: `${element} may not have ${item === null ? 'a null element' : 'non-map elements'}` };
    if (step === 'k:{}') {
      const keys = schema.listMapKeys?.map((key) => `"${key}"`).join(' ');
      return {
        path: at,
        text: `${element} has an element that omits all key fields [${keys}] (and doesn't have default values for any key fields)`,
      };
    }
    const repeated = seen.has(step)
      ? [{ path: at, text: `${name}: duplicate entries for key ${fieldText(step)}` }]
      : [];
    seen.add(step);
    return [...repeated, ...schemaProblems(item, schema.items(), at, name + fieldText(step))];
  });
}

function typeProblem(value: unknown, { type }: FieldSchema): string | undefined {
  const printed = (): string => goValue(fromPlain(value, NOWHERE));
  const wrapped = (): string => `&value.valueUnstructured{Value:${goSyntax(value)}}`;
  if (type === 'list') return Array.isArray(value) ? undefined : `expected list, got &{${printed()}}`;
  if (type === 'map' || type === 'object') return isObject(value) ? undefined : `expected map, got &{${printed()}}`;
  if (type === 'string') return typeof value === 'string' ? undefined : `expected string, got ${wrapped()}`;
  if (type === 'boolean') return typeof value === 'boolean' ? undefined : `expected boolean, got &{${printed()}}`;
  const isNumeric = type === 'integer' || type === 'number';
  return isNumeric && typeof value !== 'number'
    ? `expected numeric (int or float), got ${goTypeName(value)}`
    : undefined;
}

function goTypeName(value: unknown): string {
  if (typeof value === 'object') return Array.isArray(value) ? '[]interface {}' : 'map[string]interface {}';
  return typeof value === 'boolean' ? 'bool' : typeof value;
}

/** Go's `%#v` format. */
function goSyntax(value: unknown): string {
  if (value === null) return 'interface {}(nil)';
  if (typeof value !== 'object') return typeof value === 'string' ? goQuote(value) : String(value);
  const parts = Object.entries(value).map(
    ([key, item]) => (Array.isArray(value) ? '' : `${goQuote(key)}:`) + goSyntax(item),
  );
  return `${goTypeName(value)}{${parts.join(', ')}}`;
}
