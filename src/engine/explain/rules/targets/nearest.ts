// Finds the resources that something was probably meant to name.

import { spanOf } from '../../../kustomize/decoding/shape.ts';
import { relativePath } from '../../../kustomize/files/paths.ts';
import { idsOf } from '../../../kustomize/replacements/source.ts';
import { idOf, isClusterScoped, nameOf, type ResourceId } from '../../../resource/identity.ts';
import type { Resource } from '../../../resource/resource.ts';
import type { Schema } from '../../../schema/schema.ts';
import { failedLayers } from '../../../trace/steps.ts';
import type { Trace } from '../../../trace/trace.ts';
import { code, listed } from '../../../words.ts';
import { get, getIn, type Node, textOf } from '../../../yaml/node.ts';
import type { Mark, Proposal } from '../../finding.ts';
import { proposal } from '../../proposal.ts';
import { failedLayer } from '../../shared/at-failure.ts';
import { setOrRemove } from '../../shared/edits.ts';
import { pathsOf, resourcesIn } from '../../shared/files.ts';
import { enlist } from '../../shared/listing.ts';
import { nearMatches, resembles } from '../../shared/near.ts';
import { nameSpanOf } from '../../shared/spans.ts';

export type IdPart = keyof ResourceId;

export interface Nearby {
  readonly resource: Resource;
  /** The nearest of the ids that it has had. */
  readonly id: ResourceId;
  readonly differing: readonly IdPart[];
  /** Whether the name is the wanted one, or close enough to be a slip. */
  readonly isNamesake: boolean;
}

const ID_PARTS: readonly IdPart[] = ['kind', 'name', 'namespace', 'group', 'version'];

/** With another kind and another name, a resource has nothing to do with what was asked for. */
const FURTHEST = 6;

/** Nearest first. A part that `wanted` leaves out may be anything. */
export function nearestResources(
  wanted: Partial<ResourceId>,
  resources: readonly Resource[],
  schema: Schema,
): Nearby[] {
  const differs = (id: ResourceId, part: IdPart): boolean => {
    const value = wanted[part];
    if (value === undefined || part !== 'namespace') return value !== undefined && value !== id[part];
    return !isClusterScoped(id, schema) && (value || 'default') !== (id.namespace || 'default');
  };
  const costOf = (id: ResourceId, part: IdPart): number => {
    if (part !== 'name' && part !== 'kind') return part === 'namespace' ? 1 : 0.5;
    const value = wanted[part] ?? '';
    return nearMatches(value, [id[part]]).length > 0
      ? 1.2
      : resembles(value, id[part])
        ? 1.6
        : part === 'name'
          ? 3.5
          : 3;
  };
  return resources
    .flatMap((resource) =>
      idsOf(resource)
        .map((id) => {
          const differing = ID_PARTS.filter((part) => differs(id, part));
          const cost = differing.reduce((sum, part) => sum + costOf(id, part), 0);
          return {
            resource,
            id,
            differing,
            cost,
            isNamesake: !differing.includes('name') || resembles(wanted.name ?? '', id.name),
          };
        })
        .sort((a, b) => a.cost - b.cost)
        .slice(0, 1),
    )
    .filter(({ cost }) => cost <= FURTHEST)
    .sort((a, b) => a.cost - b.cost)
    .filter(({ cost }, rank, [best]) => rank < 3 && cost <= (best?.cost ?? 0) + 1);
}

/** "has namespace `shop`", for the parts that differ. */
function differenceText({ id, differing }: Nearby): string {
  const parts = differing.map((part) => (id[part] ? `${part} ${code(id[part])}` : `no ${part}`));
  return parts.length > 0 ? `has ${listed(parts)}` : 'is here';
}

/** Why a name or a namespace that the output has is not yet there to be matched, if that is the cause. */
export function givenLater(
  wanted: Partial<ResourceId>,
  { id, differing }: Nearby,
  trace: Trace,
  ownFieldsRan = false,
): Mark[] {
  const layers = failedLayers(trace).slice(0, ownFieldsRan ? -1 : undefined);
  return layers.flatMap(({ kustomization }) => {
    if (!kustomization) return [];
    const { namespace, namePrefix, nameSuffix } = kustomization;
    const renames = differing.includes('name') && wanted.name?.includes(id.name);
    const fields = [
      differing.includes('namespace') && namespace && namespace === wanted.namespace && ('namespace' as const),
      renames && namePrefix && wanted.name?.includes(namePrefix) && ('namePrefix' as const),
      renames && nameSuffix && wanted.name?.includes(nameSuffix) && ('nameSuffix' as const),
    ];
    return fields.flatMap((field) =>
      field ? { at: spanOf(kustomization, field), label: `${code(field)} takes effect only afterwards` } : [],
    );
  });
}

/** Points at what a resource has in place of what was wanted, which may have been set by an earlier layer. */
export function pointingAtDifference(nearby: Nearby): Mark {
  const { node } = nearby.resource;
  const [part = 'name'] = nearby.differing;
  const value =
    part === 'name' || part === 'namespace'
      ? getIn(node, ['metadata', part])
      : get(node, part === 'kind' ? part : 'apiVersion');
  const text = nearby.differing.join() === 'name' ? 'is the nearest' : differenceText(nearby);
  return { at: value?.source ? value : nameSpanOf(node), label: `${nameOf(node)} ${text}` };
}

/** Ways to bring in a resource that is in the kustomization's folder, but not in its `resources`. */
export function listingFileWith(wanted: Partial<ResourceId>, trace: Trace): Proposal[] {
  const { dir, kustomization } = failedLayer(trace);
  const isWanted = (node: Node): boolean =>
    idOf(node).name === wanted.name && (!wanted.kind || idOf(node).kind === wanted.kind);
  const unread = pathsOf(trace).filter(
    (path) => !trace.filesRead.has(path) && !relativePath(dir, path).startsWith('..'),
  );
  const file = unread.find(
    (path) => String(trace.input.files[path]).includes(wanted.name ?? '') && resourcesIn(trace, path).some(isWanted),
  );
  if (!file || !kustomization) return [];
  return [
    proposal(
      `Add ${code(relativePath(dir, file))} to \`resources\``,
      enlist(kustomization.node, 'resources', relativePath(dir, file)),
    ),
  ];
}

/** For an entry that names a resource with the fields `kind`, `name` and so on. */
export function matching(entry: Node, { resource, id, differing }: Omit<Nearby, 'isNamesake'>): Proposal {
  const value = (part: IdPart): string =>
    part === 'namespace' && id[part] === 'default' && !idOf(resource.node).namespace ? '' : id[part];
  const changed = differing.filter((part) => textOf(get(entry, part)) !== value(part));
  const words = changed.map((part) => (value(part) ? code(`${part}: ${value(part)}`) : `no ${code(part)}`));
  return proposal(`Use ${listed(words)}`, ...changed.map((part) => setOrRemove(entry, [part], value(part))));
}

/** The parts that a selector gives. */
export function givenParts(selector: ResourceId): Partial<ResourceId> {
  return Object.fromEntries(ID_PARTS.flatMap((part) => (selector[part] ? [[part, selector[part]]] : [])));
}
