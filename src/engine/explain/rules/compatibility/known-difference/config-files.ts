import type { FileContent } from '../../../../api.ts';
import { sameContent } from '../../../../content.ts';
import { contentIn } from '../../../../input.ts';
import type { Kustomization } from '../../../../kustomize/kustomization/fields.ts';
import { memoize } from '../../../../memoize.ts';
import { VariantCache } from '../../../../variant-cache.ts';
import { triviaOfText } from '../../../../yaml/comments/trivia.ts';
import {
  entriesOf,
  get,
  getKey,
  itemsOf,
  type MapNode,
  type Node,
  type Scalar,
  type Source,
  type Span,
  textOf,
} from '../../../../yaml/node.ts';
import { hasRepeatedKey } from '../../../../yaml/rewrite.ts';
import { sourceOf } from '../../../../yaml/source.ts';
import { composeAsWritten } from '../../../../yaml/syntax/compose.ts';
import { unlessStopped } from '../../../finding.ts';
import { joinPath } from '../../../shared/files.ts';
import { nodesIn } from '../../../shared/scalar-fields.ts';
import { kustomizationsOf, layersOf } from '../../../shared/steps.ts';
import type { Difference } from './difference.ts';

export const IN_CONFIG_FILES: readonly Difference[] = [
  {
    real: 'can change or refuse a control character in this value',
    why: 'kustomize passes each field through JSON and YAML again, which turns U+0085 into a space and refuses U+007F to U+009F. Patchlab keeps the character. Put the value in a file instead.',
    find: (trace) => (trace.stop ? [] : kustomizationsOf(trace).flatMap(controlCharactersIn)),
  },
  {
    real: 'refuses a key in a `configurations` file that `<<` also brings in',
    why: 'kustomize counts it as a repeated key. Patchlab lets the later one win. Write the entry out without `<<`.',
    find: inFiles(({ configurations }) => configurations.map(textOf), overriddenKeys),
  },
  {
    real: 'can refuse this schema file, for a repeated key or a mistyped keyword',
    why: 'kustomize decodes all of the file. Patchlab checks only the keywords that matter to a build. Correct the marked key.',
    find: inFiles(schemaFilesOf, (maps, source) => [
      ...(source.text.startsWith('{') ? maps.filter(hasRepeatedKey).flatMap(repeatedKeys) : []),
      ...schemasAmong(maps).flatMap(mistypedKeywords),
    ]),
  },
  {
    real: 'follows this `$ref` into the definition, and may merge lists by what it finds',
    why: 'Patchlab follows a `$ref` only to a whole definition. Make that part a definition of its own.',
    find: inFiles(schemaFilesOf, (maps) =>
      maps
        .flatMap((map) => get(map, '$ref') ?? [])
        .filter((ref) => /^#\/definitions\/[^/]+\/(?:properties|items)\b/.test(textOf(ref))),
    ),
  },
];

const controlCharactersIn = memoize(({ node }: Kustomization): readonly Node[] =>
  nodesIn(node).filter((value) => /[\x7f-\x9f]/.test(textOf(value))),
);

function schemaFilesOf({ crds, openapi }: Kustomization): string[] {
  return [...crds, ...openapi.flatMap(([key, value]) => (key.text === 'path' ? value : []))].map(textOf);
}

interface WrittenFile {
  readonly content: FileContent;
  readonly source: Source;
  readonly maps: readonly MapNode[];
}

/** In characters. A schema file can have megabytes, and is not read again for each keystroke elsewhere. */
const writtenFiles = new VariantCache<WrittenFile>(16 * 1024 * 1024, ({ content }) => content.length);

function asWritten(path: string, content: FileContent): WrittenFile {
  const known = writtenFiles.find(path, (file) => sameContent(file.content, content));
  if (known) return known;
  const source = sourceOf(path, content);
  const root = unlessStopped(() => composeAsWritten({ source, offset: 0, text: source.text, version: '1.2' }));
  const file = { content, source, maps: root ? nodesIn(root).filter((node) => node.kind === 'map') : [] };
  writtenFiles.add(path, file);
  return file;
}

/** Searches the maps of the files that kustomizations name, with their aliases and repeated keys still there. */
function inFiles(
  pathsOf: (kustomization: Kustomization) => string[],
  search: (maps: readonly MapNode[], source: Source) => Span[],
): Difference['find'] {
  const foundIn = memoize(({ maps, source }: WrittenFile) => search(maps, source));
  return ({ root, input, stop }) => {
    const paths = layersOf(root).flatMap(({ dir, kustomization }) =>
      kustomization && !stop ? pathsOf(kustomization).map((path) => joinPath(dir, path)) : [],
    );
    return [...new Set(paths)].flatMap((path) => {
      const content = contentIn(input.files, path);
      return content === undefined ? [] : foundIn(asWritten(path, content));
    });
  };
}

function overriddenKeys(maps: readonly MapNode[], source: Source): Scalar[] {
  const merging = maps.filter((map) => get(map, '<<'));
  if (merging.length === 0) return [];
  const byAlias = new Map(maps.map((map) => [triviaOfText(source).of(map)?.anchor?.replace('&', '*'), map]));
  return merging.flatMap((map) => {
    const value = get(map, '<<') as Node;
    const merged = [value, ...itemsOf(value)].map((node) => (node.kind === 'map' ? node : byAlias.get(textOf(node))));
    return map.keys.filter(({ text }) => text !== '<<' && merged.some((other) => get(other, text)));
  });
}

function repeatedKeys(map: MapNode): Scalar[] {
  return map.keys.filter((key) => getKey(map, key.text) !== key);
}

/** The definitions of an `openapi` or a `crds` file, and the schemas inside them. The first map is the file's own. */
function schemasAmong([root]: readonly MapNode[]): MapNode[] {
  const valuesOf = (node: Node | undefined): Node[] => entriesOf(node).map(([, value]) => value);
  const schemas: (Node | undefined)[] = [
    ...valuesOf(get(root, 'definitions')),
    ...valuesOf(root).map((value) => get(value, 'Schema')),
  ];
  for (const schema of schemas) {
    if (schema?.kind !== 'map') continue;
    schemas.push(get(schema, 'items'), get(schema, 'additionalProperties'));
    for (const property of valuesOf(get(schema, 'properties'))) schemas.push(property);
  }
  return schemas.filter((schema) => schema?.kind === 'map');
}

/** The tags and kinds that each keyword takes. */
const KEYWORDS = new Map([
  ...['description', 'format', 'pattern', 'title'].map((name) => [name, ['str', 'timestamp']] as const),
  ...['allOf', 'anyOf', 'enum', 'oneOf', 'required'].map((name) => [name, ['list']] as const),
  ...['maximum', 'minimum', 'maxItems', 'minItems', 'maxLength', 'minLength'].map(
    (name) => [name, ['int', 'float']] as const,
  ),
  ['type', ['str', 'list']],
  ['properties', ['map']],
] as [string, readonly string[]][]);

function mistypedKeywords(schema: MapNode): Scalar[] {
  return entriesOf(schema).flatMap(([key, value]) => {
    const found = value.kind === 'scalar' ? value.tag : value.kind;
    const isAllowed = found === 'null' || found === 'untagged' || (KEYWORDS.get(key.text)?.includes(found) ?? true);
    return isAllowed ? [] : key;
  });
}
