// The schema in a kustomization's `openapi` file (kustomize: kyaml/openapi/openapi.go).
import { within } from '../failure.ts';
import { memoize } from '../memoize.ts';
import { entriesOf, get, itemsOf, type Node, type Source, textOf } from '../yaml/node.ts';
import { readJson, readYamlAsJson } from '../yaml/read-json.ts';
import { KUSTOMIZE_KUBERNETES, KUSTOMIZE_OWN_KINDS } from './builtin.ts';
import { type Catalog, type Definition, schemaOf } from './catalog.ts';
import type { FieldType, KindName, Schema } from './schema.ts';
import { checkOpenApi, GVK } from './validate.ts';

const SCALAR_TYPES = ['string', 'integer', 'number', 'boolean'];

/**
 * How a custom schema combines with the built-in one. kustomize loads schemas on first use, so this depends on what the
 * build did before it reached the `openapi` field.
 *
 * `dropped`: nothing needed a schema yet, so only the file is used. This is always so in the root kustomization.
 *
 * `beneath`: a strategic merge has loaded the built-in schema. The file's definitions override it.
 *
 * `above`: the build only looked up the scope of a custom kind. The built-in schema is loaded after the file, and
 * overrides it.
 */
export type BuiltinPlace = 'dropped' | 'beneath' | 'above';

export function customSchema(source: Source, builtin: BuiltinPlace = 'dropped'): Schema {
  return schemasOf(source)[builtin];
}

/** Whether the kind is in kustomize's fixed table of scopes, which a custom schema cannot change. */
export function hasBuiltinScope(apiVersion: string, kind: string): boolean {
  return KUSTOMIZE_KUBERNETES.isClusterScoped(apiVersion, kind) !== undefined;
}

const schemasOf = memoize((source: Source): Record<BuiltinPlace, Schema> => {
  const file = fileCatalog(source);
  const scopes = schemaOf([KUSTOMIZE_KUBERNETES, file]);
  const layered = (...catalogs: Catalog[]): Schema => ({
    ...schemaOf([KUSTOMIZE_OWN_KINDS, ...catalogs]),
    isClusterScoped: scopes.isClusterScoped,
    custom: true,
  });
  return {
    dropped: layered(file),
    beneath: layered(file, KUSTOMIZE_KUBERNETES),
    above: layered(KUSTOMIZE_KUBERNETES, file),
  };
});

/** Like kustomize, this parses the file only when a schema is needed, so a broken file may go unnoticed. */
function fileCatalog(source: Source): Catalog {
  return {
    definition(name) {
      const node = get(indexOf(source).definitions, name);
      return node && readDefinition(node);
    },
    nameOf: (apiVersion, kind) => indexOf(source).kinds.get(keyOf({ apiVersion, kind }))?.name,
    isClusterScoped: (apiVersion, kind) => indexOf(source).clusterScoped.get(keyOf({ apiVersion, kind })),
    kinds: () => Array.from(indexOf(source).kinds.values(), ({ apiVersion, kind }) => ({ apiVersion, kind })),
  };
}

interface Index {
  readonly definitions: Node | undefined;
  readonly kinds: ReadonlyMap<string, KindName & { name: string }>;
  readonly clusterScoped: ReadonlyMap<string, boolean>;
}

const indexOf = memoize((source: Source): Index => {
  const document = within('invalid schema file', () => readOpenApi(source));
  const definitions = get(document, 'definitions');
  const kinds = new Map<string, KindName & { name: string }>();
  for (const [{ text: name }, definition] of entriesOf(definitions)) {
    for (const kind of itemsOf(get(definition, GVK)).map(readKindName)) kinds.set(keyOf(kind), { ...kind, name });
  }
  const clusterScoped = new Map<string, boolean>();
  for (const [{ text: path }, operations] of entriesOf(get(document, 'paths'))) {
    const gvk = get(get(operations, 'get'), GVK);
    if (gvk?.kind !== 'map' || !path.startsWith('/')) continue;
    const key = keyOf(readKindName(gvk));
    clusterScoped.set(key, !path.includes('namespaces/{namespace}') && clusterScoped.get(key) !== false);
  }
  return { definitions, kinds, clusterScoped };
});

function readOpenApi(source: Source): Node {
  const document = source.text.startsWith('{') ? readJson(source) : readYamlAsJson(source);
  checkOpenApi(document);
  return document;
}

function keyOf({ apiVersion, kind }: KindName): string {
  return `${apiVersion} ${kind}`;
}

function readKindName(gvk: Node): KindName {
  const [group, version = '', kind = ''] = ['group', 'version', 'kind'].map((key) => textOf(get(gvk, key)));
  return { apiVersion: group ? `${group}/${version}` : version, kind };
}

/** Takes an OpenAPI schema in JSON form. */
export function readDefinition(node: Node): Definition {
  // Fields beside a `$ref` are ignored, including merge strategies.
  const ref = textOf(get(node, '$ref'));
  if (ref) return { type: 'object', ref: ref.replace(/^.*#\/definitions\//, '') };
  const [properties, values, items] = ['properties', 'additionalProperties', 'items'].map((key) => get(node, key));
  const strategy = textOf(get(node, 'x-kubernetes-patch-strategy'));
  const listKeys = get(node, 'x-kubernetes-list-map-keys');
  const mergeKey = get(node, 'x-kubernetes-patch-merge-key');
  const type = typeOf(node);
  return {
    type,
    fields: new Map(entriesOf(properties).map(([name, field]) => [name.text, readDefinition(field)])),
    values: values?.kind === 'map' ? readDefinition(values) : undefined,
    items: type === 'list' && items?.kind === 'map' ? readDefinition(items) : undefined,
    choices: itemsOf(get(node, 'enum')).map(textOf),
    strategies: strategy ? strategy.split(',') : [],
    mergeKeys: strategy ? (listKeys ? itemsOf(listKeys) : mergeKey ? [mergeKey] : []).map(textOf) : [],
  };
}

function typeOf(node: Node): FieldType {
  const declared = get(node, 'type');
  const type = textOf(itemsOf(declared).length === 1 ? itemsOf(declared)[0] : declared);
  if (textOf(get(node, 'format')) === 'int-or-string' || get(node, 'x-kubernetes-int-or-string'))
    return 'int-or-string';
  if (SCALAR_TYPES.includes(type)) return type as FieldType;
  if (type === 'array') return 'list';
  if (get(node, 'additionalProperties')?.kind === 'map') return 'map';
  return get(node, 'properties') ? 'object' : 'any';
}
