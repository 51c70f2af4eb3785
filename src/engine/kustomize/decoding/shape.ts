// Describes the Go types that kustomize reads its configuration into. `decode.ts` does the reading.
import { entriesOf, type MapNode, type Node, type Scalar, stringNode } from '../../yaml/node.ts';
import { compareCodePoints } from '../../yaml/print/key-order.ts';

export type Fields = Readonly<Record<string, Shape<unknown>>>;

type Form =
  /** A `scalar` is a string that is decoded with its position. */
  | { readonly form: 'string' | 'scalar' | 'bool' | 'int' | 'stringMap' | 'anyMap' }
  | { readonly form: 'list' | 'optional'; readonly of: Shape<unknown> }
  | { readonly form: 'struct'; readonly fields: Fields };

export type Shape<T> = Form & {
  /** As Go's error texts name it. */
  readonly goType: string;
  /** For a field that Go promotes from embedded structs: their names, outermost first. */
  readonly embeddedIn?: readonly string[];
  /** For a field that Go marshals even when it is empty. */
  readonly alwaysWritten?: boolean;
  /** What a string that is a path names. For a string map, this is about the value of its `path`. */
  readonly names?: PathKind;
  /** Never set. It carries the decoded type. */
  readonly decoded?: readonly [T];
};

/**
 * A `resource` or a `plugin` is a file or a folder with a kustomization. A `keyed-file` may start with `key=`.
 * A `plugin` or a `patch` may instead be the YAML itself. Of a `folder`, any file may be read.
 */
export type PathKind = 'file' | 'keyed-file' | 'patch' | 'resource' | 'component' | 'plugin' | 'folder';

export type Decoded<S extends Shape<unknown>> = NonNullable<S['decoded']>[0];

export interface Struct {
  /** The map that this was decoded from. An absent struct has an empty one, at its parent's position. */
  readonly node: MapNode;
}

export type StructOf<F extends Fields> = Struct & { readonly [Name in keyof F]: Decoded<F[Name]> };

/** A Go `map[string]string`, sorted by key. */
export type Pairs = readonly (readonly [key: Scalar, value: Scalar])[];

export const string: Shape<string> = { form: 'string', goType: 'string' };
export const scalarString: Shape<Scalar> = { form: 'scalar', goType: 'string' };
export const bool: Shape<boolean> = { form: 'bool', goType: 'bool' };
export const int: Shape<number> = { form: 'int', goType: 'int' };
export const stringMap: Shape<Pairs> = { form: 'stringMap', goType: 'map[string]string' };
export const anyMap: Shape<MapNode | undefined> = { form: 'anyMap', goType: 'map[string]interface {}' };
export const strings: Shape<readonly Scalar[]> = listOf(scalarString);

export const filePath: Shape<string> = { ...string, names: 'file' };
export const folderPath: Shape<string> = { ...string, names: 'folder' };

export function pathsTo(names: PathKind): Shape<readonly Scalar[]> {
  return listOf({ ...scalarString, names });
}

export function listOf<T>(of: Shape<T>): Shape<readonly T[]> {
  return { form: 'list', of, goType: `[]${of.form === 'optional' ? '*' : ''}${of.goType}` };
}

/** A Go pointer: undefined where the field is absent or null. */
export function optional<T>(of: Shape<T>): Shape<T | undefined> {
  return { form: 'optional', of, goType: of.goType };
}

export function struct<F extends Fields>(goType: string, fields: F): Shape<StructOf<F>> {
  return { form: 'struct', fields, goType };
}

/** The same shape under the name of a Go type that is defined as it, such as `types.FsSlice`. */
export function named<T>(goType: string, shape: Shape<T>): Shape<T> {
  return { ...shape, goType };
}

/** Fields to spread into a struct that embeds the Go type `name`. */
export function embedded<F extends Fields>(name: string, fields: F): F {
  const promoted = Object.entries(fields).map(([field, shape]) => [
    field,
    { ...shape, embeddedIn: [name, ...(shape.embeddedIn ?? [])] },
  ]);
  return Object.fromEntries(promoted);
}

/** In order, and of two with one key only the later. */
export function distinctPairs(pairs: Pairs): Pairs {
  const distinct = [...new Map(pairs.map((pair) => [pair[0].text, pair])).values()];
  return distinct.sort(([a], [b]) => compareCodePoints(a.text, b.text));
}

/** The key and value that set a field. Go ignores the key's case, and of several spellings takes the last in order. */
export function entryOf<S extends Struct>({ node }: S, field: keyof S & string): [Scalar, Node] | undefined {
  const wanted = field.toLowerCase();
  let found: [Scalar, Node] | undefined;
  for (const entry of entriesOf(node)) {
    const { text } = entry[0];
    if (text.length === wanted.length && text.toLowerCase() === wanted && !(found && found[0].text > text))
      found = entry;
  }
  return found;
}

/** A field's value, for its position, or the struct where the field is absent. */
export function spanOf<S extends Struct>(owner: S, field: keyof S & string): Node {
  return entryOf(owner, field)?.[1] ?? owner.node;
}

/** A string field with its position. */
export function scalarOf<Name extends string>(owner: Struct & Readonly<Record<Name, string>>, field: Name): Scalar {
  const node = spanOf(owner, field);
  return node.kind === 'scalar' && node.tag === 'str' && node.text === owner[field]
    ? node
    : stringNode(owner[field], node);
}
