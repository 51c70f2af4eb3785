// A Shape describes a Go type that kustomize decodes its configuration into. `decode.ts` does the decoding.
import { entriesOf, type MapNode, type Node, type Scalar, stringNode } from '../../yaml/node.ts';
import { compareCodePoints } from '../../yaml/print/key-order.ts';

export type Fields = Readonly<Record<string, Shape<unknown>>>;

type Form =
  /** `scalar` is a Go string that we decode to a node, to keep its position. */
  | { readonly form: 'string' | 'scalar' | 'bool' | 'int' | 'stringMap' | 'anyMap' }
  | { readonly form: 'list' | 'optional'; readonly of: Shape<unknown> }
  | { readonly form: 'struct'; readonly fields: Fields };

export type Shape<T> = Form & {
  /** The type's name in Go's error texts. */
  readonly goType: string;
  /** For a field that comes from embedded Go structs: the names of those structs, outermost first. */
  readonly embeddedIn?: readonly string[];
  /** True if Go marshals the field even when it is empty. */
  readonly alwaysWritten?: boolean;
  /** For a string that is a path: what the path names. On a string map, this describes the value of the key `path`. */
  readonly names?: PathKind;
  /** Never set. It only tells TypeScript the decoded type. */
  readonly decoded?: readonly [T];
};

/**
 * What a path may name. `resource` and `plugin`: a file, or a folder with a kustomization. `keyed-file`: a file,
 * optionally written as `key=path`. `plugin` and `patch` may also be inline YAML. `folder`: a folder from which any
 * file may be read.
 */
export type PathKind = 'file' | 'keyed-file' | 'patch' | 'resource' | 'component' | 'plugin' | 'folder';

export type Decoded<S extends Shape<unknown>> = NonNullable<S['decoded']>[0];

export interface Struct {
  /** The map that this struct was decoded from. If the struct is absent, an empty map at its parent's position. */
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

/** Gives a shape another Go type name, such as `types.FsSlice`, for error texts. */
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

/** Sorts pairs by key. If a key repeats, the last pair wins. */
export function distinctPairs(pairs: Pairs): Pairs {
  const distinct = [...new Map(pairs.map((pair) => [pair[0].text, pair])).values()];
  return distinct.sort(([a], [b]) => compareCodePoints(a.text, b.text));
}

/** Finds the key and value that set a field. Go ignores case, and of several spellings the last in sort order wins. */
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

/** The node to point at for a field: its value, or the whole struct if the field is absent. */
export function spanOf<S extends Struct>(owner: S, field: keyof S & string): Node {
  return entryOf(owner, field)?.[1] ?? owner.node;
}

/** A string field as a node, so that it has a position. */
export function scalarOf<Name extends string>(owner: Struct & Readonly<Record<Name, string>>, field: Name): Scalar {
  const node = spanOf(owner, field);
  return node.kind === 'scalar' && node.tag === 'str' && node.text === owner[field]
    ? node
    : stringNode(owner[field], node);
}
