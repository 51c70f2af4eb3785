import { valueText } from '../engine/exports/support.ts';
import type { Resource } from '../engine/exports/trace.ts';
import {
  type Difference,
  describe,
  differencesBetween,
  documentOf,
  idOf,
  orderText,
  placeName,
  shortName,
} from '../engine/exports/trace.ts';
import type { MapNode } from '../engine/exports/yaml.ts';

/** Resources of separate runs share no lineage, so this gives them their identity as one. */
export function byIdentity(nodes: readonly MapNode[]): Resource[] {
  return nodes.map((node) => {
    const { group, kind, name, namespace } = idOf(node);
    return { node, lineage: JSON.stringify([group, kind, name, namespace]) };
  });
}

/** How an output differs from its goal, in sentences. */
export function shortfallsOf(output: readonly Resource[], goal: readonly Resource[], anyOrder = false): string[] {
  const index = (resources: readonly Resource[]): Map<string, Resource> =>
    new Map(byIdentity(resources.map(({ node }) => node)).map((resource) => [resource.lineage, resource]));
  const [got, wanted] = [index(output), index(goal)];
  const unlike = [...wanted.values()].flatMap((resource) => {
    const printed = got.get(resource.lineage);
    if (!printed) return `${nameOf(resource)} is not in the output.`;
    return differencesBetween(documentOf(printed), documentOf(resource))
      .filter(({ kind }) => !anyOrder || kind !== 'reordered')
      .map((difference) => `${wanted.size > 1 ? `${nameOf(resource)}: ` : ''}${shortfall(difference)}.`);
  });
  const surplus = [...got.values()].filter(({ lineage }) => !wanted.has(lineage));
  return [...unlike, ...surplus.map((resource) => `${nameOf(resource)} should not be in the output.`)];
}

function nameOf({ node }: Resource): string {
  const id = idOf(node);
  return id.namespace ? `${describe(id)} in ${id.namespace}` : describe(id);
}

function shortfall(difference: Difference): string {
  const place = placeName(difference.address);
  switch (difference.kind) {
    case 'added':
      return `${place} is missing`;
    case 'removed':
      return `${place} should not be there`;
    case 'changed':
      return `${place} is ${valueText(difference.before)}, and should be ${valueText(difference.after)}`;
    case 'reordered':
      return `${shortName(difference.address)} should be in the order ${orderText(difference.after)}`;
  }
}
