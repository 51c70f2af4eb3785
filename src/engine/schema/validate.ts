// Rejects an OpenAPI document that kustomize cannot load. kustomize decodes the whole document, so an error in a
// definition that no patch uses still fails the build.
import { fail } from '../failure.ts';
import { entriesOf, get, isNull, itemsOf, type Node } from '../yaml/node.ts';
import type { SchemaFailure } from './failures.ts';

type Wanted = SchemaFailure['wanted'];

export const GVK = 'x-kubernetes-group-version-kind';

const DOCUMENT_FIELDS = Object.entries<Wanted>({ swagger: 'string', info: 'map', paths: 'map', definitions: 'map' });
const SCHEMA_FIELDS = Object.entries<Wanted>({
  description: 'string',
  format: 'string',
  properties: 'map',
  required: 'list',
  enum: 'list',
});

function demand(node: Node | undefined, field: string, wanted: Wanted, parent: Node): void {
  const kind = node?.kind === 'scalar' && node.tag === 'str' ? 'string' : node?.kind;
  if (kind !== wanted) fail({ kind: 'schema-file-invalid', at: node ?? parent, field, wanted, found: node });
}

function checkMap(node: Node, field: string, fields: readonly [string, Wanted][]): void {
  if (!isNull(node)) demand(node, field, 'map', node);
  for (const [name, wanted] of fields) {
    const value = get(node, name);
    if (value && !isNull(value)) demand(value, name, wanted, node);
  }
}

function checkSchema(node: Node, field: string): void {
  checkMap(node, field, SCHEMA_FIELDS);
  for (const [name, property] of entriesOf(get(node, 'properties'))) checkSchema(property, name.text);
  for (const name of ['items', 'additionalProperties']) {
    const inner = get(node, name);
    if (inner?.kind === 'map') checkSchema(inner, name);
  }
}

export function checkOpenApi(document: Node): void {
  if (document.source?.text === '') demand(undefined, '', 'map', document);
  checkMap(document, '', DOCUMENT_FIELDS);
  for (const [name, definition] of entriesOf(get(document, 'definitions'))) {
    checkSchema(definition, name.text);
    for (const gvk of itemsOf(get(definition, GVK)).filter(({ kind }) => kind === 'map')) {
      for (const part of ['version', 'kind']) demand(get(gvk, part), part, 'string', gvk);
    }
  }
}
