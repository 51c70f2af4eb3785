// A field spec tells a transformer which field to work on: a path, in resources of a given group, version and kind.
import { memoize } from '../../memoize.ts';
import { type Gvk, hasGvk } from '../../resource/identity.ts';
import { mapNode, NOWHERE } from '../../yaml/node.ts';
import { type Decoded, listOf, named } from '../decoding/shape.ts';
import { FIELD_SPEC } from '../kustomization/fields.ts';

export type FieldSpec = Decoded<typeof FIELD_SPEC>;

export const FIELD_SPECS = listOf(FIELD_SPEC);

/** The same list, under the type name that some of Go's error texts use. */
export const FS_SLICE = named('types.FsSlice', FIELD_SPECS);

const UNWRITTEN = mapNode([], [], NOWHERE);

/** A built-in spec, which has no position in any file. */
export function fieldSpec(gvk: Partial<Gvk>, path: string, create = false): FieldSpec {
  return { node: UNWRITTEN, group: gvk.group ?? '', version: gvk.version ?? '', kind: gvk.kind ?? '', path, create };
}

/** Indexes specs by kind. The empty key holds the specs that apply to all kinds. */
const byKind = memoize((specs: readonly Gvk[]) => {
  const kinds = new Set(specs.map(({ kind }) => kind));
  return new Map(Array.from(kinds, (kind) => [kind, specs.filter((spec) => !spec.kind || spec.kind === kind)]));
});

/** The specs that apply to a resource, in order. */
export function specsFor<Spec extends Gvk>(specs: readonly Spec[], gvk: Gvk): Spec[] {
  const index = byKind(specs);
  return (index.get(gvk.kind) ?? index.get('') ?? []).filter((spec) => hasGvk(gvk, spec)) as Spec[];
}
