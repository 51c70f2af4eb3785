// `replacements`: copies a value from one resource into fields of others
// (kustomize: api/filters/replacement/replacement.go).
import { attempt, fail, Stop, within } from '../../failure.ts';
import { unlinked } from '../../resource/links.ts';
import { type Resource, withNode } from '../../resource/resource.ts';
import { type MapNode, type Node, type Scalar, scalar, stringNode, textOf, withoutField } from '../../yaml/node.ts';
import { checkSize, sizeOf } from '../../yaml/size.ts';
import { readConfigDocument } from '../decoding/config-file.ts';
import { decode } from '../decoding/decode.ts';
import { type Decoded, listOf, scalarOf, spanOf, struct } from '../decoding/shape.ts';
import { setMatches } from '../field-paths/field-matcher.ts';
import { checkLength, splitDottedPath, type Walk } from '../field-paths/field-path.ts';
import { untagged } from '../field-paths/field-walker.ts';
import { createMeter, type Meter } from '../field-paths/growth.ts';
import { setInsideText } from '../field-paths/structured-text.ts';
import { REPLACEMENT, REPLACEMENT_ENTRY, type Replacement } from '../kustomization/fields.ts';
import type { Builtin, Context } from '../plugin.ts';
import type { ResourceSet } from '../resource-set/resource-set.ts';
import { notFoundText } from '../transformers/failures.ts';
import { readSource } from './source.ts';
import { selectTargets, type Target } from './targets.ts';

const CONFIG = struct('builtins.ReplacementTransformerPlugin', { replacements: listOf(REPLACEMENT_ENTRY) });

export const REPLACEMENTS: Builtin<Decoded<typeof CONFIG>> = {
  kind: 'ReplacementTransformer',
  shape: CONFIG,
  fromKustomization({ node, replacements }) {
    // `targets: []` is valid in a plugin config. In a kustomization it is dropped, and so counts as missing.
    const entries = replacements.map((entry) =>
      entry.targets.length > 0 ? entry : { ...entry, node: withoutField(entry.node, 'targets') },
    );
    return entries.length > 0 ? [{ node, replacements: entries }] : [];
  },
  configure: ({ replacements }, context) =>
    replacements
      .flatMap((entry) => replacementsOf(entry, context))
      .map((replacement) => ({
        action: 'replacements',
        title: `replacement from ${titleOf(replacement)}`,
        at: replacement.node,
        apply: (resources) => replace(replacement, resources),
      })),
};

function titleOf({ source }: Replacement): string {
  return source ? [source.name || source.kind, source.fieldPath].join(' ').trim() : 'sourceValue';
}

function replacementsOf(entry: Decoded<typeof REPLACEMENT_ENTRY>, context: Context): readonly Replacement[] {
  if (!entry.path) return [entry];
  const path = scalarOf(entry, 'path');
  if (entry.source || entry.targets.length > 0)
    fail({ kind: 'replacement-overspecified', at: path, both: 'path-and-inline' });
  const document = readConfigDocument(context.read(path));
  if (document.kind === 'scalar') fail({ kind: 'replacements-file-scalar', at: path, document });
  return document.kind === 'list'
    ? decode(listOf(REPLACEMENT), document, 'lenient')
    : [decode(REPLACEMENT, document, 'lenient')];
}

function replace(replacement: Replacement, resources: ResourceSet): void {
  const { source, sourceValue, targets, node: at } = replacement;
  const literal = sourceValue === undefined ? undefined : untagged(sourceValue, spanOf(replacement, 'sourceValue'));
  if (!source && !literal) fail({ kind: 'replacement-incomplete', at, missing: 'source' });
  if (spanOf(replacement, 'targets').kind !== 'list') fail({ kind: 'replacement-incomplete', at, missing: 'targets' });
  if (source && literal) fail({ kind: 'replacement-overspecified', at: literal, both: 'source-and-value' });
  const value = source ? readSource(source, resources) : (): Node => literal as Scalar;
  const meter = createMeter();
  for (const target of targets) {
    if (!target) fail({ kind: 'replacement-incomplete', at: spanOf(replacement, 'targets'), missing: 'select' });
    const paths = target.fieldPaths.length > 0 ? target.fieldPaths : [stringNode('metadata.name', target.node)];
    for (const { lineage } of selectTargets(target, resources)) {
      for (const path of paths) {
        const resource = resources.get(lineage) as Resource;
        resources.update(copyInto(resource, path, (node) => value({ node, lineage }), target, meter));
      }
    }
  }
}

function copyInto(
  resource: Resource,
  path: Scalar,
  read: (target: MapNode) => Node,
  { options }: Target,
  meter: Meter,
): Resource {
  const walk: Walk = { resource: resource.node, path: path.text, at: path };
  const steps = splitDottedPath(walk.path);
  checkLength(steps, walk);
  let value = read(walk.resource);
  const create = options?.create ? value.kind : undefined;
  const { bytes } = sizeOf(value, walk.at);
  const inText = setInsideText(steps, value, walk, create, () => meter(bytes, walk.at));
  if (inText) return withNode(resource, inText);
  if (create && create !== 'scalar') {
    // kustomize creates the target path before it copies. So a map that is copied into itself already has that path.
    const prepared = attempt(() => setMatches(walk.resource, steps, walk, create, (field) => field));
    if (!(prepared instanceof Stop)) value = read(prepared.root as MapNode);
  }

  let collection: Node | undefined;
  function set(field: Node): Node {
    meter(bytes + (options?.delimiter ? textOf(field).length : 0), walk.at);
    if (field.kind !== 'scalar') {
      collection ??= field;
      return resource.links ? unlinked(value, resource.links) : value;
    }
    // A scalar keeps its tag and quotes. A newly created one has neither, so its text alone decides its type.
    const text = options?.delimiter ? withPart(field.text, options, textOf(value)) : textOf(value);
    const result = scalar(text, field.tag, field.style, value);
    // kustomize does not copy the source. If `*` matches the source field itself, later items get its new text.
    if (field === value) value = result;
    return result;
  }

  const { root, count, deadEnd } = within(notFoundText(walk.path, create !== undefined), () =>
    setMatches(walk.resource, steps, walk, create, set),
  );
  if (count === 0) fail({ kind: 'target-field-missing', ...walk, steps, deadEnd, create: create !== undefined });
  if (options?.delimiter && collection)
    fail({ kind: 'delimiter-on-collection', ...walk, at: spanOf(options, 'delimiter'), found: collection });
  if (value.kind !== 'scalar') checkSize(root, walk.at);
  // Replacing a whole map or list does not edit the values in it, so values linked to those do not change.
  return collection ? { ...resource, node: root as MapNode } : withNode(resource, root as MapNode);
}

/** Replaces one part of a delimited text. A negative index prepends, and an index past the last part appends. */
function withPart(text: string, { delimiter, index }: { delimiter: string; index: number }, part: string): string {
  return text
    .split(delimiter)
    .toSpliced(Math.max(index, 0), index < 0 ? 0 : 1, part)
    .join(delimiter);
}
