import { fail, within } from '../../failure.ts';
import { behaviorOf, inheritedAnnotations } from '../../resource/bookkeeping.ts';
import { idOf, textUnlessNull } from '../../resource/identity.ts';
import {
  annotationsOf,
  labelsOf,
  withAnnotations,
  withLabels,
  withName,
  withNamespace,
  withoutTags,
} from '../../resource/metadata.ts';
import { withNode } from '../../resource/resource.ts';
import { entriesOf, get, getIn, type MapNode, type Span, stringNode } from '../../yaml/node.ts';
import { sizeOf } from '../../yaml/size.ts';
import { withData } from '../generators/data.ts';
import { withAnyId } from '../resource-set/select.ts';
import { configureGenerators } from './configure.ts';
import { ORIGIN, withOrigin } from './provenance.ts';
import { addResource, runStep, type Scope, schemaOf } from './scope.ts';
import { addUsage } from './usage.ts';

export function runGenerators(scope: Scope): void {
  for (const { plugin, origin } of configureGenerators(scope)) {
    runStep(scope, {
      ...plugin,
      apply() {
        for (const node of plugin.generate()) {
          addUsage(scope.build.usage, 'totalBytes', sizeOf(node).bytes, plugin.at);
          // kustomize's message also has the generator's memory address here, which we omit.
          within('merging from generator', () => absorb(scope, withOrigin(node, origin, plugin.at), plugin.at));
        }
      },
    });
  }
}

/**
 * Adds a generated resource, or applies its `behavior` to the resource that has or had the same id
 * (kustomize: api/resmap/reswrangler.go).
 */
function absorb(scope: Scope, generated: MapNode, at: Span): void {
  const { resources } = scope.accumulator;
  const id = idOf(generated);
  const candidates = withAnyId(resources, id, schemaOf(scope));
  if (candidates.length > 1) fail({ kind: 'generator-ambiguous', at, generated, candidates });
  const [existing] = candidates;
  const behavior = behaviorOf(generated);
  if (behavior === 'merge' || behavior === 'replace') {
    if (!existing) fail({ kind: 'generator-nothing-to-merge', at, generated, namesakes: resources.named(id.name) });
    resources.update(withNode(existing, (behavior === 'merge' ? merged : replaced)(existing.node, generated)));
  } else if (existing) fail({ kind: 'generator-name-taken', at, generated, existing });
  else addResource(scope, generated, at);
}

/** `behavior: replace` keeps only the old resource's name, namespace, labels and annotations. */
function replaced(old: MapNode, generated: MapNode): MapNode {
  const { name, namespace } = idOf(old);
  const labelled = withLabels(generated, new Map([...labelsOf(old), ...labelsOf(generated)]));
  const annotated = withAnnotations(labelled, inheritedAnnotations(old, generated));
  const named = withName(annotated, name, getIn(old, ['metadata', 'name']) ?? old);
  const placed = withNamespace(named, namespace, getIn(old, ['metadata', 'namespace']) ?? old);
  return withoutTags(placed, ['name', 'namespace']);
}

/** `behavior: merge` also keeps the old `data`, `binaryData` and origin. Any other field is lost, as with `replace`. */
function merged(old: MapNode, generated: MapNode): MapNode {
  let node = replaced(old, generated);
  for (const field of ['data', 'binaryData']) {
    const entries = [...entriesOf(get(old, field)), ...entriesOf(get(generated, field))];
    node = withData(
      node,
      field,
      entries.map(([key, value]) => [key, stringNode(textUnlessNull(value), value)]),
    );
  }
  const origin = annotationsOf(old).get(ORIGIN);
  return origin ? withAnnotations(node, new Map(annotationsOf(node)).set(ORIGIN, origin)) : node;
}
