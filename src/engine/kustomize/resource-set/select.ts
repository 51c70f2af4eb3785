// Finds resources: those that a `target` selects, and those that have an id.

import { attempt, Stop } from '../../failure.ts';
import { memoize } from '../../memoize.ts';
import { originalId, previousIds } from '../../resource/bookkeeping.ts';
import { effectiveNamespace, idKey, idOf, idText, type ResourceId, sameId } from '../../resource/identity.ts';
import { meets, parseLabelSelector, type Requirement } from '../../resource/label-selector.ts';
import { annotationsOf, labelsOf } from '../../resource/metadata.ts';
import { type Pattern, wholePattern } from '../../resource/regex.ts';
import type { Resource } from '../../resource/resource.ts';
import type { Schema } from '../../schema/schema.ts';
import { entriesOf, getIn, type Node, textOf } from '../../yaml/node.ts';
import { spanOf } from '../decoding/shape.ts';
import type { Selector } from '../kustomization/selector.ts';
import type { Keys, ResourceSet } from './resource-set.ts';

/** In the order that kustomize compiles them, which decides whose error it reports. */
const PATTERN_FIELDS = ['group', 'version', 'kind', 'name', 'namespace'] as const;

/** Cheapest first, but for the selectors: kustomize parses one only for a resource that has passed the rest. */
export const TARGET_FIELDS = [
  'kind',
  'name',
  'group',
  'version',
  'namespace',
  'labelSelector',
  'annotationSelector',
] as const;

export type TargetField = (typeof TARGET_FIELDS)[number];

interface Matcher {
  readonly kind: Pattern;
  readonly name: Pattern;
  readonly namespace: Pattern;
  /** One for each field that the target gives. */
  readonly tests: readonly { field: TargetField; passes(node: Node, schema: Schema): boolean }[];
}

const matcherOf = memoize((target: Selector): Matcher => {
  const patterns = PATTERN_FIELDS.map((field) => wholePattern(target[field], spanOf(target, field)));
  const [group, version, kind, name, namespace] = patterns as [Pattern, Pattern, Pattern, Pattern, Pattern];
  let labels: Requirement[] | undefined;
  let annotations: Requirement[] | undefined;
  const parse = (field: TargetField): Requirement[] => parseLabelSelector(target[field], spanOf(target, field));
  // A name or namespace may be the first or the current one, but not one from in between.
  const passes: Record<TargetField, (node: Node, schema: Schema) => boolean> = {
    group: (node) => group.test(idOf(node).group),
    version: (node) => version.test(idOf(node).version),
    kind: (node) => kind.test(idOf(node).kind),
    name: (node) => name.test(idOf(node).name) || name.test(originalId(node).name),
    namespace: (node, schema) =>
      [idOf(node), originalId(node)].some((id) => namespace.test(effectiveNamespace(id, schema))),
    labelSelector(node) {
      labels ??= parse('labelSelector');
      return labels.every((requirement) => meets(labelsOf(node), requirement));
    },
    annotationSelector(node) {
      annotations ??= parse('annotationSelector');
      return annotations.every((requirement) => meets(annotationsOf(node), requirement));
    },
  };
  return {
    kind,
    name,
    namespace,
    tests: TARGET_FIELDS.filter((field) => target[field]).map((field) => ({ field, passes: passes[field] })),
  };
});

/** In order. */
export function select(resources: ResourceSet, target: Selector, schema: Schema): Resource[] {
  const { tests } = matcherOf(target);
  return candidates(resources, target, schema).filter(({ node }) => tests.every(({ passes }) => passes(node, schema)));
}

/** Narrows the search through the index that is likely to give fewest, so that a patch costs what it matches. */
function candidates(resources: ResourceSet, target: Selector, schema: Schema): Resource[] {
  const { kind, name, namespace } = matcherOf(target);
  if (name.literals && namespace.literals)
    return resources.having(placesUnder(schema), pairs(name.literals, namespace.literals));
  if (name.literals?.length === 1) return resources.named(name.literals[0] as string);
  const labels = attempt(() => parseLabelSelector(target.labelSelector, target.node));
  const label = labels instanceof Stop ? undefined : labels.find(({ operator }) => operator === 'in');
  if (label) return resources.having(labelKeys, pairs([label.key], label.values));
  if (namespace.literals) return resources.having(placesUnder(schema), pairs([''], namespace.literals));
  if (target.name) return resources.namedLike((text) => name.test(text));
  return kind.literals ? resources.having(kindKeys, kind.literals) : resources.all();
}

function pairs(firsts: readonly string[], seconds: readonly string[]): string[] {
  return firsts.flatMap((first) => seconds.map((second) => `${first}\0${second}`));
}

const kindKeys: Keys = ({ node }) => [idOf(node).kind];

const labelKeys: Keys = ({ node }) =>
  entriesOf(getIn(node, ['metadata', 'labels'])).map(([key, value]) => `${key.text}\0${textOf(value)}`);

/** Each namespace that a target can know a resource by, alone and with each such name. */
const placesUnder = memoize(
  (schema: Schema): Keys =>
    ({ node }) => {
      const ids = [idOf(node), originalId(node)];
      return pairs(
        ['', ...ids.map(({ name }) => name)],
        ids.map((id) => effectiveNamespace(id, schema)),
      );
    },
);

const idsUnder = memoize(
  (schema: Schema): Keys =>
    ({ node }) =>
      [idOf(node), ...previousIds(node)].map((id) => idKey(id, schema)),
);

/** The fields of the target that exclude this resource. It is selected if there are none. */
export function failedFields(node: Node, target: Selector, schema: Schema): TargetField[] {
  return matcherOf(target).tests.flatMap(({ field, passes }) => (passes(node, schema) ? [] : [field]));
}

/** As kustomize prints it. */
export function targetText(target: Selector): string {
  return `${idText(target)}:a=${target.annotationSelector}:l=${target.labelSelector}`;
}

/** Those that have this id now. */
export function withCurrentId(resources: ResourceSet, id: ResourceId, schema: Schema): Resource[] {
  return withAnyId(resources, id, schema).filter(({ node }) => sameId(idOf(node), id, schema));
}

/** Those that have this id, or have had it. */
export function withAnyId(resources: ResourceSet, id: ResourceId, schema: Schema): Resource[] {
  return resources.having(idsUnder(schema), [idKey(id, schema)]);
}
