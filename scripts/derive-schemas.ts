// Writes the built-in schema tables from two dumps of a Kubernetes API server's /openapi/v2:
//   npx tsx scripts/derive-schemas.ts <the release inside kustomize>.json <kubectl's release>.json
// src/engine/schema/table.ts describes the format.
import { readFileSync, writeFileSync } from 'node:fs';
import { apiVersionOf, type Gvk } from '../src/engine/resource/identity.ts';
import type { ApiVersionRow, Table } from '../src/engine/schema/table.ts';
import type { Tool } from '../src/engine/trace/trace.ts';

interface OpenApiSchema {
  $ref?: string;
  type?: string;
  format?: string;
  enum?: string[];
  properties?: Record<string, OpenApiSchema>;
  additionalProperties?: OpenApiSchema;
  items?: OpenApiSchema;
  'x-kubernetes-group-version-kind'?: Gvk[];
  'x-kubernetes-patch-strategy'?: string;
  'x-kubernetes-patch-merge-key'?: string;
  'x-kubernetes-list-map-keys'?: string[];
}

interface OpenApi {
  definitions: Record<string, OpenApiSchema>;
  paths: Record<string, { get?: { 'x-kubernetes-group-version-kind'?: Gvk } }>;
}

function splitName(name: string): [pkg: string, type: string] {
  const dot = name.lastIndexOf('.');
  return [name.slice(0, dot), name.slice(dot + 1)];
}

function typeText(api: OpenApi, schema: OpenApiSchema, pkg: string): string {
  if (schema.$ref) {
    const name = schema.$ref.replace('#/definitions/', '');
    const target = api.definitions[name] as OpenApiSchema;
    if (name.endsWith('.Quantity')) return 'quantity';
    if (!target.properties) return typeText(api, target, pkg);
    return splitName(name)[0] === pkg ? splitName(name)[1] : name;
  }
  if (schema.items) return `[]${typeText(api, schema.items, pkg)}`;
  if (schema.additionalProperties) return `{}${typeText(api, schema.additionalProperties, pkg)}`;
  if (schema.format === 'int-or-string') return schema.format;
  if (schema.enum) return `=${schema.enum.filter(Boolean).join('|')}`;
  return !schema.type || schema.type === 'object' ? 'any' : schema.type;
}

function fieldText(api: OpenApi, tool: Tool, pkg: string, [name, schema]: [string, OpenApiSchema]): string {
  const type = typeText(api, schema, pkg);
  const strategy = schema['x-kubernetes-patch-strategy'];
  if (!strategy) return type === 'string' ? name : `${name}:${type}`;
  // kustomize merges by `x-kubernetes-list-map-keys` if the list has them. kubectl uses only the patch merge key.
  const listKeys = tool === 'kustomize' ? schema['x-kubernetes-list-map-keys'] : undefined;
  return [name, type, strategy, listKeys?.join() ?? schema['x-kubernetes-patch-merge-key']].filter(Boolean).join(':');
}

/** Lists, and API machinery such as DeleteOptions, are never patched. */
function isPatchable(name: string, schema: OpenApiSchema): boolean {
  return !name.startsWith('io.k8s.apimachinery.') && !(name.endsWith('List') && schema.properties?.items);
}

function derive(api: OpenApi, tool: Tool): Table {
  const apiVersions: Record<string, ApiVersionRow> = {};
  const packages: Table['packages'] = {};
  const rowOf = (gvk: Gvk): ApiVersionRow =>
    (apiVersions[apiVersionOf(gvk)] ??= {
      package: '',
      kinds: [],
      namespaced: [],
      clusterScoped: [],
    });

  function include(name: string): void {
    const [pkg, type] = splitName(name);
    const { properties } = api.definitions[name] as OpenApiSchema;
    if (!properties || packages[pkg]?.[type]) return;
    const fields = Object.entries(properties).map((field) => fieldText(api, tool, pkg, field));
    packages[pkg] = { ...packages[pkg], [type]: fields.join(' ') };
    for (const [, used] of JSON.stringify(properties).matchAll(/"#\/definitions\/([^"]+)"/g)) include(used as string);
  }

  for (const [name, schema] of Object.entries(api.definitions)) {
    const [gvk] = schema['x-kubernetes-group-version-kind'] ?? [];
    if (!gvk || !isPatchable(name, schema)) continue;
    const row = rowOf(gvk);
    row.package = splitName(name)[0];
    row.kinds.push(gvk.kind);
    include(name);
  }
  for (const [path, { get }] of Object.entries(api.paths)) {
    const gvk = get?.['x-kubernetes-group-version-kind'];
    if (gvk) rowOf(gvk)[path.includes('namespaces/{namespace}') ? 'namespaced' : 'clusterScoped'].push(gvk.kind);
  }
  return { apiVersions, packages };
}

function withoutRowsOf(base: Table, table: Table): Table {
  const packages = Object.entries(table.packages).map(([pkg, types]) => [
    pkg,
    Object.fromEntries(Object.entries(types).filter(([type, fields]) => base.packages[pkg]?.[type] !== fields)),
  ]);
  return { ...table, packages: Object.fromEntries(packages) };
}

function write(tool: Tool, table: Table): void {
  // One line for each type, so that a new release reads well as a diff.
  const text = JSON.stringify(table, null, 1).replace(/\[\n[^\]]*\]/g, (list) => list.replace(/\s/g, ''));
  writeFileSync(new URL(`../src/engine/schema/${tool}.generated.json`, import.meta.url), `${text}\n`);
}

const [older, newer] = process.argv.slice(2).map((path): OpenApi => JSON.parse(readFileSync(path, 'utf8')));
if (!older || !newer) {
  console.error("usage: derive-schemas.ts <kustomize's openapi.json> <kubectl's openapi.json>");
  process.exit(2);
}
const kubectl = derive(newer, 'kubectl');
write('kubectl', kubectl);
write('kustomize', withoutRowsOf(kubectl, derive(older, 'kustomize')));
