// The schemas of kustomize's own files: kustomizations, plugin configs and JSON patches.
import type { Shape } from '../kustomize/decoding/shape.ts';
import { KUSTOMIZATION } from '../kustomize/kustomization/fields.ts';
import { GENERATORS, TRANSFORMERS } from '../kustomize/layers/builtins.ts';
import { memoize } from '../memoize.ts';
import { type Definition, schemaOf } from '../schema/catalog.ts';
import type { FieldSchema, FieldType } from '../schema/schema.ts';
import { CHOICES, DEPRECATED, DESCRIPTIONS } from './descriptions.ts';

const TYPES: Record<Exclude<Shape<unknown>['form'], 'optional'>, FieldType> = {
  string: 'string',
  scalar: 'string',
  bool: 'boolean',
  int: 'integer',
  list: 'list',
  stringMap: 'map',
  anyMap: 'map',
  struct: 'object',
};

const KUSTOMIZE_WORDS = { descriptions: DESCRIPTIONS, deprecated: DEPRECATED, choices: CHOICES };

const { interpret } = schemaOf([]);

function schemaFrom(definition: Definition): FieldSchema {
  return interpret(definition) as FieldSchema;
}

/** The schema of whatever kustomize decodes into this shape. */
export const configSchema = memoize(
  (shape: Shape<unknown>): FieldSchema => schemaFrom(definitionOf(shape, shape === KUSTOMIZATION ? '' : 'config', '')),
);

/** The schema of another tool's `spec`. As for a kustomization, words are looked up as `parent.field`, then by name. */
export function describedSchema(
  shape: Shape<unknown>,
  given: { descriptions: Record<string, string>; choices: Record<string, readonly string[]> },
): FieldSchema {
  const [descriptions, choices] = [new Map(Object.entries(given.descriptions)), new Map(Object.entries(given.choices))];
  return schemaFrom(definitionOf(shape, 'spec', '', { descriptions, choices, deprecated: new Map() }));
}

export const KUSTOMIZATION_SCHEMA: FieldSchema = configSchema(KUSTOMIZATION);

export const REPLACEMENTS_SCHEMA = KUSTOMIZATION_SCHEMA.field('replacements') as FieldSchema;

export const JSON_PATCH_SCHEMA: FieldSchema = schemaFrom({
  type: 'list',
  items: object({
    op: text('What to do at `path`.', ['add', 'remove', 'replace', 'move', 'copy', 'test']),
    path: text('Where, as steps after slashes. `-` is the end of a list, and `~1` a slash inside a key.'),
    value: { ...text('What to add, to put in its place, or to test for.'), type: 'any' },
    from: text('What to move or copy.'),
  }),
});

/** The schema of a built-in plugin's config: a document whose `apiVersion` is `builtin`. */
export function pluginSchema(kind: string): FieldSchema {
  const builtins = [...GENERATORS, ...TRANSFORMERS];
  const shape = builtins.find((builtin) => builtin.kind === kind)?.shape;
  return schemaFrom({
    ...object({
      ...Object.fromEntries((shape && definitionOf(shape, 'config', '').fields) ?? []),
      apiVersion: text('`builtin` for the plugins that come with kustomize.', ['builtin']),
      kind: text(
        'The plugin.',
        builtins.map((builtin) => builtin.kind),
      ),
      metadata: { ...object({ name: text('Tells this config from others of its kind.') }), details: { isOpen: true } },
    }),
    details: { isOpen: !shape },
  });
}

function text(description: string, choices?: readonly string[]): Definition {
  return { type: 'string', choices, details: { description } };
}

function object(fields: Readonly<Record<string, Definition>>): Definition {
  return { type: 'object', fields: new Map(Object.entries(fields)) };
}

function definitionOf(shape: Shape<unknown>, name: string, parent: string, words = KUSTOMIZE_WORDS): Definition {
  if (shape.form === 'optional') return definitionOf(shape.of, name, parent, words);
  const lookUp = <T>(table: ReadonlyMap<string, T>): T | undefined => table.get(`${parent}.${name}`) ?? table.get(name);
  const details = { description: lookUp(words.descriptions), successor: lookUp(words.deprecated) };
  const type = TYPES[shape.form];
  switch (shape.form) {
    case 'list':
      return { type, details, items: definitionOf(shape.of, name, parent, words) };
    case 'struct': {
      const fields = Object.entries(shape.fields).map(
        ([key, inner]) => [key, definitionOf(inner, key, name, words)] as const,
      );
      return { type, details, fields: new Map(fields) };
    }
    case 'stringMap':
    case 'anyMap':
      return { type, details, values: { type: shape.form === 'anyMap' ? 'any' : 'string' } };
    default:
      return { type, details, choices: lookUp(words.choices) };
  }
}
