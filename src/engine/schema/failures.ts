import type { Messages } from '../failure.ts';
import type { Node, Span } from '../yaml/node.ts';

/** `field` is empty if the whole file is at fault. `found` is absent if the field is missing. */
export type SchemaFailure = {
  kind: 'schema-file-invalid';
  at: Span;
  field: string;
  wanted: 'map' | 'list' | 'string';
  found?: Node;
};

export const SCHEMA_MESSAGES: Messages<SchemaFailure> = {
  // The real tool crashes here.
  'schema-file-invalid': ({ field, wanted }) => `${field || 'the schema'} must be a ${wanted}`,
};
