import type { Shape } from '../kustomize/decoding/shape.ts';
import { KUSTOMIZATION } from '../kustomize/kustomization/fields.ts';
import { GENERATORS, TRANSFORMERS } from '../kustomize/layers/builtins.ts';
import { CHOICES, DEPRECATED, DESCRIPTIONS } from '../schema-view/descriptions.ts';
import { type Field, listField, mapField, scalarField } from './field.ts';

const TYPES = {
  string: 'string',
  scalar: 'string',
  bool: 'boolean',
  int: 'integer',
  stringMap: 'map',
  anyMap: 'map',
  struct: 'map',
};

export const KUSTOMIZATION_FIELD: Field = fieldOf(KUSTOMIZATION, '', '');

export const JSON_PATCH_FIELD: Field = listField(
  mapField({
    op: scalarField('What to do at `path`.', ['add', 'remove', 'replace', 'move', 'copy', 'test']),
    path: scalarField(
      'Where, as steps after slashes. `-` is the end of a list, and `~1` a slash inside a key.',
      [],
      'pointer',
    ),
    value: scalarField('What to add, to put in its place, or to test for.', [], 'any'),
    from: scalarField('What to move or copy.', [], 'pointer'),
  }),
);

/** For a document whose `apiVersion` is `builtin`. */
export function pluginField(kind: string): Field {
  const builtins = [...GENERATORS, ...TRANSFORMERS];
  const shape = builtins.find((builtin) => builtin.kind === kind)?.shape;
  const own = shape && fieldOf(shape, 'config', '');
  return mapField({
    ...Object.fromEntries(own?.keys.map((key) => [key, own.child(key)]) ?? []),
    apiVersion: scalarField('`builtin` for the plugins that come with kustomize.', ['builtin']),
    kind: scalarField(
      'The plugin.',
      builtins.map((builtin) => builtin.kind),
    ),
    metadata: mapField({ name: scalarField('Tells this config from others of its kind.') }),
  });
}

function fieldOf(shape: Shape<unknown>, name: string, parent: string): Field {
  if (shape.form === 'optional') return fieldOf(shape.of, name, parent);
  const lookUp = <T>(table: ReadonlyMap<string, T>): T | undefined => table.get(`${parent}.${name}`) ?? table.get(name);
  const successor = lookUp(DEPRECATED);
  const about = [lookUp(DESCRIPTIONS) ?? [], successor ? `Deprecated: use \`${successor}\`.` : []].flat();
  const deprecated = successor !== undefined;
  if (shape.form === 'list') {
    const item = fieldOf(shape.of, name, parent);
    return { ...listField(item), type: `list of ${item.type}s`, about, deprecated };
  }
  const type = TYPES[shape.form as keyof typeof TYPES];
  const fields = shape.form === 'struct' ? Object.entries(shape.fields) : [];
  const choices = type === 'boolean' ? ['true', 'false'] : (lookUp(CHOICES) ?? []);
  const children = mapField(Object.fromEntries(fields.map(([key, inner]) => [key, fieldOf(inner, key, name)])));
  return { ...children, type, form: type === 'map' ? 'map' : 'scalar', about, deprecated, choices };
}
