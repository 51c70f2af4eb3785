// Updates name references. After all renames, each field that refers to another resource by a previous name gets the
// current name (kustomize: api/filters/nameref/nameref.go).
import { attempt, fail, Stop } from '../../failure.ts';
import { memoize } from '../../memoize.ts';
import { originalId } from '../../resource/bookkeeping.ts';
import { type Gvk, idOf, idText } from '../../resource/identity.ts';
import { type Resource, withNode } from '../../resource/resource.ts';
import { setField } from '../../resource/set-field.ts';
import type { Schema } from '../../schema/schema.ts';
import { get, getIn, isNull, type MapNode, NOWHERE, type Node, type Scalar, textOf } from '../../yaml/node.ts';
import { looksTyped } from '../../yaml/resolve.ts';
import { withChildren } from '../../yaml/rewrite.ts';
import type { Walk } from '../field-paths/field-path.ts';
import { type FieldSpec, specsFor } from '../field-paths/field-spec.ts';
import { editField, overwrite, untagged } from '../field-paths/field-walker.ts';
import type { ResourceSet } from '../resource-set/resource-set.ts';
import type { NameReference, TransformerConfig } from '../transformer-config/config.ts';
import { Referents } from './referents.ts';

/** A field that may hold the name of a resource of the kind `referent`. */
export interface ReferenceSpec extends FieldSpec {
  readonly referent: Gvk;
}

export const referenceSpecsOf = memoize((references: readonly NameReference[]): readonly ReferenceSpec[] =>
  references.flatMap((referent) => referent.fieldSpecs.map((spec) => ({ ...spec, referent }))),
);

/** One reference, and the resource that it resolved to. */
interface Lookup {
  readonly spec: ReferenceSpec;
  readonly field: Node;
  readonly name: Node;
  readonly referent: MapNode | undefined;
}

type Find = (spec: ReferenceSpec, field: Node, name: Node) => MapNode | undefined;

const lookupsUnder = memoize((_: readonly ReferenceSpec[]) => new WeakMap<Resource, Lookup[]>());

export function followRenames(resources: ResourceSet, config: TransformerConfig, schema: Schema): void {
  const all = resources.all();
  const referents = new Referents(all, schema);
  const allSpecs = referenceSpecsOf(config.nameReference);
  const earlierLookups = lookupsUnder(allSpecs);
  for (const resource of all) {
    const earlier = earlierLookups.get(resource);
    const specs = (): ReferenceSpec[] => specsFor(allSpecs, originalId(resource.node));
    if (!earlier && specs().length === 0) continue;
    const referrer = referents.referrer(resource.node);

    // Reuse the last build's result for this resource, unless one of its references now resolves differently.
    const holds = ({ spec, field, name, referent }: Lookup): boolean =>
      attempt(() => referents.find(referrer, spec, field, name)) === referent;
    const lookups = earlier?.every(holds) ? earlier : [];
    const find: Find = (spec, field, name) => {
      const referent = referents.find(referrer, spec, field, name);
      lookups.push({ spec, field, name, referent });
      return referent;
    };
    resources.revise(resource, lookups, () => ({
      after: withNode(
        resource,
        specs().reduce((node, spec) => followField(node, spec, find), resource.node),
      ),
    }));
    earlierLookups.set(resource, lookups);
  }
}

function followField(resource: MapNode, spec: ReferenceSpec, find: Find): MapNode {
  function follow(field: Node, walk: Walk): Node {
    if (isNull(field)) return field;
    if (field.kind === 'list') fail({ kind: 'bad-reference', ...walk, at: field, problem: 'nested-list' });
    const name = field.kind === 'map' ? get(field, 'name') : field;
    if (!name) fail({ kind: 'bad-reference', ...walk, at: field, problem: 'no-name' });
    const referent = find(spec, field, name);
    if (!referent) return field;
    const current = metadataText(referent, 'name');
    if (field.kind === 'scalar') return current.text === field.text ? field : overwrite(field, current, walk);
    const namespace = metadataText(referent, 'namespace');
    if (namespace.text) return withText(withText(field, 'name', current), 'namespace', namespace);
    return current.text === textOf(name) ? field : setField(field, 'name', current);
  }

  const set = (field: Node, walk: Walk): Node =>
    field.kind === 'list' ? withChildren(field, (item) => follow(item, walk)) : follow(field, walk);

  try {
    return editField(resource, spec, { at: NOWHERE, set });
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    throw error.wrapped(
      (message) => `updating name reference in '${spec.path}' field of '${idText(idOf(resource))}': ${message}`,
    );
  }
}

function metadataText(resource: MapNode, field: 'name' | 'namespace'): Scalar {
  return untagged(idOf(resource)[field], getIn(resource, ['metadata', field]) ?? resource);
}

/** Sets a field, but keeps the old node if the text is the same, so that its origin does not change. */
function withText(map: MapNode, key: string, value: Scalar): MapNode {
  return textOf(get(map, key)) === value.text && !looksTyped(value.text) ? map : setField(map, key, value);
}
