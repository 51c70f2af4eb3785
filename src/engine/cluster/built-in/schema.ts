import { goTypesSchema } from '../../schema/go-types-schema.ts';
import type { FieldDetails, FieldSchema, Schema } from '../../schema/schema.ts';
import { NOWHERE } from '../../yaml/node.ts';
import { fromPlain } from '../../yaml/plain.ts';
import merging from './merging.generated.json' with { type: 'json' };

const DETAILS = merging as Record<string, (Omit<FieldDetails, 'default'> & { default?: unknown }) | undefined>;

/** The built-in kinds, with the list types and map types of the server's OpenAPI. */
export const SERVER_SCHEMA: Schema = goTypesSchema((name) => {
  const details = DETAILS[name];
  return details && { ...details, default: 'default' in details ? fromPlain(details.default, NOWHERE) : undefined };
});

/** Every kind has the same `metadata`. */
export function metadataSchema(): FieldSchema {
  return SERVER_SCHEMA.resource('v1', 'ConfigMap')?.field('metadata') as FieldSchema;
}
