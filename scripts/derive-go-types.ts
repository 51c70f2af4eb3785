// Writes src/engine/schema/go-types.generated.json from the Go types that kubectl is built with.
// Usage: tsx scripts/derive-go-types.ts DIR, where DIR holds checkouts `api` and `apimachinery` of
// github.com/kubernetes at the tag of kubectl's version (v0.34.3 for 1.34.3).
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const OUTPUT = new URL('../src/engine/schema/go-types.generated.json', import.meta.url);

/** In k8s.io/api, but not registered with kubectl. */
const UNREGISTERED = /^(admission|apidiscovery|imagepolicy)\//;

const BUILT_IN = /^(string|bool|byte|u?int\d*|float\d+)$/;

interface Declaration {
  /** What follows the name: a type expression, or a struct's body. */
  definition: string;
  isStruct: boolean;
  /** The package that declares the type. `imports` holds that file's imports by local name. */
  home: string;
  imports: Map<string, string>;
}

const checkouts = process.argv[2] ?? '';
const packages = new Map<string, Map<string, Declaration>>();

function readPackage(home: string): Map<string, Declaration> {
  const declarations = packages.get(home) ?? new Map<string, Declaration>();
  if (packages.has(home)) return declarations;
  packages.set(home, declarations);
  const dir = join(checkouts, home);
  for (const file of readdirSync(dir).filter((name) => /(?<!_test|\.pb)\.go$/.test(name))) {
    const text = readFileSync(join(dir, file), 'utf8');
    const imported = [...text.matchAll(/^(?:import|\t) ?(\w+ )?"k8s\.io\/(.*?([^/"]+))"$/gm)];
    const imports = new Map(imported.map(([, alias, path = '', base = '']) => [alias?.trim() ?? base, path]));
    for (const match of text.matchAll(/^type (\w+) (?:struct ?\{(\}|[\s\S]*?^\})|(?:= )?(\S+))/gm)) {
      const [, name = '', body, expression = ''] = match;
      declarations.set(name, { definition: body ?? expression, isStruct: body !== undefined, home, imports });
    }
  }
  return declarations;
}

function lookUp(reference: string, from: Declaration): [name: string, Declaration] {
  const [name = '', qualifier] = reference.split('.').reverse();
  const declaration = readPackage(qualifier ? (from.imports.get(qualifier) ?? '') : from.home).get(name);
  if (!declaration) throw new Error(`Cannot find ${reference} from ${from.home}`);
  return [name, declaration];
}

/**
 * Each is a name and then `field:type[:strategies:mergeKey]` for each field, with `!` after a field that lacks `omitempty`.
 * Equal structs are stored once.
 */
const structs: string[] = [];

/**
 * Encodes a Go type for the table. Named types are resolved, a map loses its key type, and a struct becomes its index
 * in `structs`.
 */
function typeOf(expression: string, from: Declaration): string {
  const [, wrapper, inner = ''] = /^(\*|\[\]|map\[.*?\])(.*)/.exec(expression) ?? [];
  if (wrapper) return wrapper.replace(/map\[.*/, 'map[]') + typeOf(inner, from);
  if (BUILT_IN.test(expression)) return expression === 'byte' ? 'uint8' : expression;
  const [name, declaration] = lookUp(expression, from);
  if (!declaration.isStruct) return typeOf(declaration.definition, declaration);
  const struct = [name, ...fieldsOf(declaration)].join(' ');
  if (!structs.includes(struct)) structs.push(struct);
  return String(structs.indexOf(struct));
}

function fieldsOf(struct: Declaration): string[] {
  return [...struct.definition.matchAll(/^\t(?:\w+ +)?([^\s/]+) +`(.*)`/gm)].flatMap(([, type = '', tags = '']) => {
    const tag = (name: string): string | undefined => new RegExp(`\\b${name}:"(.*?)"`).exec(tags)?.[1];
    const name = tag('json')?.split(',')[0];
    if (name === undefined || name === '-') return [];
    if (name === '') return fieldsOf(lookUp(type.replace('*', ''), struct)[1]);
    const mark = tag('json')?.includes('omit') ? '' : '!';
    return [name + mark, typeOf(type, struct), tag('patchStrategy'), tag('patchMergeKey')].join(':').replace(/:+$/, '');
  });
}

const kinds: Record<string, Record<string, number>> = {};

if (!existsSync(join(checkouts, 'api'))) throw new Error('Give the folder that holds `api` and `apimachinery`.');
for (const file of readdirSync(join(checkouts, 'api'), { recursive: true, encoding: 'utf8' }).sort()) {
  if (!file.endsWith('/register.go') || UNREGISTERED.test(file)) continue;
  const text = readFileSync(join(checkouts, 'api', file), 'utf8');
  const group = /GroupName = "(.*)"/.exec(text)?.[1];
  const apiVersion = [group, dirname(file).split('/').at(-1)].filter(Boolean).join('/');
  kinds[apiVersion] = {};
  for (const [, kind = ''] of text.matchAll(/&(\w+)(?<!List)\{\}/g)) {
    const declaration = readPackage(join('api', dirname(file))).get(kind) as Declaration;
    kinds[apiVersion][kind] = Number(typeOf(kind, declaration));
  }
}

writeFileSync(OUTPUT, `${JSON.stringify({ kinds, structs }, null, 1)}\n`);
