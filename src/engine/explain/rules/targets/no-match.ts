// A strategic merge patch with no `target` that names no resource, or several.

import { targetsFor } from '../../../derive/targets.ts';
import type { FailureOf } from '../../../failure.ts';
import { idsOf } from '../../../kustomize/replacements/source.ts';
import { apiVersionOf, describe, idOf, nameOf, type ResourceId, sameId } from '../../../resource/identity.ts';
import type { Resource } from '../../../resource/resource.ts';
import { KUBECTL_SCHEMA } from '../../../schema/builtin.ts';
import { schemaAt } from '../../../schema/schema.ts';
import { baseResources, failedStep, stepsOf } from '../../../trace/steps.ts';
import type { Change, Trace } from '../../../trace/trace.ts';
import { code, listed } from '../../../words.ts';
import { remove, setAt } from '../../../yaml/edit/index.ts';
import { get, getIn, type MapNode, type Path, textOf } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import { type Candidate, error, type FailureRules, type Finding } from '../../finding.ts';
import { type IdPart, type Nearby, nearestResources } from '../../repair/retarget.ts';
import { failedLayer } from '../../shared/at-failure.ts';
import { becomingComponent, SEES_ONLY_ITS_OWN } from '../../shared/components.ts';
import { setOrRemove } from '../../shared/edits.ts';
import { listingOf, relist, unlist } from '../../shared/listing.ts';
import { resembles } from '../../shared/near.ts';
import { givenLater, listingFileWith, pointingAtDifference } from '../../shared/nearby.ts';
import { pointingAt } from '../../shared/spans.ts';
import { keysOf, namesOf, placedName } from '../../shared/wording.ts';

const BY_IDENTITY =
  'With no `target`, a patch finds its resource by `apiVersion`, `kind`, name and namespace, and all four must match.';

export const NO_MATCH_FAILURES: FailureRules<FailureOf<'smp-no-match' | 'smp-several-matches'>> = {
  'smp-no-match': (failure, trace) =>
    deletedEarlier(failure, trace) ?? inAnotherLayer(failure, trace) ?? mismatch(failure, trace),

  'smp-several-matches': ({ at, document, matches }) =>
    error('smp-several-matches', {
      message: `${matches.length} resources have been called ${nameOf(document)}`,
      at,
      label: 'matches several',
      why: 'A patch finds a resource by any name that it has had, and with no `target` it must find exactly one.',
      related: pointingAt(
        matches.map(({ node }) => node),
        'has had that name',
      ),
      candidates: () =>
        matches.slice(0, 3).map(({ node }) => {
          const { name, namespace } = idOf(node);
          const edits = [
            setOrRemove(document, ['metadata', 'name'], name),
            setOrRemove(document, ['metadata', 'namespace'], namespace),
          ];
          return candidate(`Patch only ${placedName(node)}`, ...edits);
        }),
    }),
};

type NoMatch = FailureOf<'smp-no-match'>;

function deletedEarlier({ at, id, document }: NoMatch, trace: Trace): Finding[] | undefined {
  const deletes = ({ before, after }: Change): boolean =>
    !after && !!before && idsOf(before).some((had) => sameId(had, id, trace.schema));
  const deleting = stepsOf(trace).find(({ step }) => step.changes.some(deletes));
  if (!deleting) return undefined;
  return error('smp-no-match', {
    message: `${describe(id)} has already been deleted`,
    at,
    label: 'no longer there',
    why: 'Patches run in order, and one with no `target` must find its resource.',
    related: [
      { at: deleting.step.changes.find(deletes)?.document ?? deleting.step.at, label: 'deleted by this patch' },
    ],
    candidates: () => dropping(document, trace),
  });
}

function dropping(document: MapNode, trace: Trace): Candidate[] {
  const patch = failedStep(trace)?.step.patch;
  const listing = patch?.entry && listingOf(trace, patch.entry);
  const edit = patch && patch.documents.length > 1 ? remove(document) : listing && unlist(listing);
  return edit ? [candidate('Remove this patch', edit)] : [];
}

function inAnotherLayer({ at, id, candidates }: NoMatch, trace: Trace): Finding[] | undefined {
  const isNamed = ({ node }: Resource): boolean => idOf(node).name === id.name && idOf(node).kind === id.kind;
  const visible = new Set(candidates.map(({ lineage }) => lineage));
  const outside = baseResources(trace).find((resource) => isNamed(resource) && !visible.has(resource.lineage));
  if (!outside || candidates.some(isNamed)) return undefined;
  return error('smp-no-match', {
    message: `${describe(id)} is not among the resources of ${code(failedLayer(trace).dir)}`,
    at,
    label: 'not visible from here',
    why: SEES_ONLY_ITS_OWN,
    related: pointingAt([outside.node], 'comes from another folder'),
    candidates: () => becomingComponent(trace),
  });
}

function mismatch({ at, id, document, candidates }: NoMatch, trace: Trace): Finding[] {
  const nearby = nearestResources(id, candidates, trace.schema, document);
  const [nearest] = nearby;
  const later = nearest ? givenLater(id, nearest, trace) : [];
  const part = nearest?.isNamesake ? nearest.differing[0] : undefined;
  const path =
    part === 'group' || part === 'version' ? ['apiVersion'] : part === 'kind' ? [part] : ['metadata', part ?? 'name'];
  return error('smp-no-match', {
    message: headline(id, nearest),
    at: getIn(document, path) ?? at,
    label: getIn(document, path) ? 'matches no resource' : `gives no ${code(path.at(-1) as string)}`,
    why:
      later.length > 0
        ? `${BY_IDENTITY} Patches run before \`namespace\`, \`namePrefix\` and \`nameSuffix\`, so they see the earlier values.`
        : BY_IDENTITY,
    related: [...nearby.map(pointingAtDifference), ...later],
    notes: nearest
      ? []
      : [
          candidates.length > 0
            ? `At this step there ${candidates.length > 1 ? 'are' : 'is only'} ${namesOf(candidates)}.`
            : 'At this step there are no resources at all.',
        ],
    candidates() {
      const [best = [], ...others] = nearby.map((one) => retargeting(document, one, candidates, trace));
      // A namesake of another kind is the one meant only if it can hold what the patch writes.
      const isUnrelated =
        nearest?.differing.includes('kind') && !resembles(id.kind, nearest.id.kind) && !fits(document, nearest);
      const elsewhere = [
        ...(nearest?.id.name === id.name && nearest.id.kind === id.kind ? [] : listingFileWith(id, trace)),
        ...(nearest?.isNamesake && !isUnrelated ? [] : asResource(document, trace)),
      ];
      const isDeletion = textOf(get(document, '$patch')) === 'delete';
      // Aimed at another resource, a deletion would remove what nobody asked it to.
      if (isDeletion && !nearest?.isNamesake) return dropping(document, trace);
      if (id.name.includes('*')) return byPattern(id, trace);
      return [...elsewhere, ...best, ...others.flatMap((fixes) => fixes.slice(0, 1))];
    },
  });
}

/** Only a `target` takes a pattern. */
function byPattern({ kind, name, namespace }: ResourceId, trace: Trace): Candidate[] {
  const patch = failedStep(trace)?.step.patch;
  if (patch?.via !== 'patches' || !patch.entry || patch.documents.length > 1) return [];
  const target = { kind, name: name.replace(/\.?\*/g, '.*'), ...(namespace && { namespace }) };
  const title = `Select each ${kind} that matches ${code(target.name)}, with a \`target\``;
  return [candidate(title, setAt(patch.entry, ['target'], target))];
}

function fits(document: MapNode, { resource: { node } }: Nearby): boolean {
  const kind = KUBECTL_SCHEMA.resource(apiVersionOf(idOf(node)), idOf(node).kind);
  const holds = (path: Path): boolean => Boolean(getIn(node, path) ?? schemaAt(kind, path));
  return (
    keysOf(document).every((key) => holds([key])) && keysOf(get(document, 'spec')).every((key) => holds(['spec', key]))
  );
}

function headline(id: ResourceId, nearest: Nearby | undefined): string {
  const wanted = describe(id);
  const [part] = nearest?.isNamesake ? nearest.differing : [];
  if (!nearest || !part || part === 'name' || part === 'kind') return `There is no ${wanted} for this patch to change`;
  if (part !== 'namespace')
    return `${wanted} is ${code(apiVersionOf(nearest.id))}, but the patch ${id.version ? `says ${code(apiVersionOf(id))}` : 'has no `apiVersion`'}`;
  const has = idOf(nearest.resource.node).namespace;
  return `${wanted} ${has ? `is in namespace ${code(has)}` : 'has no namespace at this step'}, but the patch ${id.namespace ? `says ${code(id.namespace)}` : 'gives none'}`;
}

function retargeting(document: MapNode, nearby: Nearby, candidates: readonly Resource[], trace: Trace): Candidate[] {
  const { resource, id, differing } = nearby;
  const namespace = id.namespace === 'default' && !idOf(resource.node).namespace ? '' : id.namespace;
  const values: [IdPart[], Path, string][] = [
    [['group', 'version'], ['apiVersion'], apiVersionOf(id)],
    [['kind'], ['kind'], id.kind],
    [['name'], ['metadata', 'name'], id.name],
    [['namespace'], ['metadata', 'namespace'], namespace],
  ];
  const corrections = values.filter(([parts]) => parts.some((part) => differing.includes(part)));
  const words = corrections.map(([, path, value]) =>
    value ? code(`${path.at(-1)}: ${value}`) : `no ${code(String(path.at(-1)))}`,
  );
  const correcting = candidate(
    corrections.length === 1 && !corrections[0]?.[2]
      ? 'Take `namespace` out of the patch'
      : `Give the patch ${listed(words)}`,
    ...corrections.map(([, path, value]) => setOrRemove(document, path, value)),
  );

  const patch = failedStep(trace)?.step.patch;
  if (patch?.via !== 'patches' || !patch.entry || patch.documents.length > 1 || differing.includes('kind'))
    return [correcting];
  const targeting = setAt(patch.entry, ['target'], targetsFor([resource], candidates)[0]);
  const renaming = candidate(
    `Rename ${nameOf(resource.node)} to ${code(idOf(document).name)}`,
    targeting,
    setAt(patch.entry, ['options', 'allowNameChange'], true),
  );
  const mayRename = differing.includes('name') && givenLater(idOf(document), nearby, trace).length === 0;
  const isAskedFor = textOf(getIn(patch.entry, ['options', 'allowNameChange'])) === 'true';
  if (mayRename && isAskedFor) return [renaming, correcting];
  return [
    correcting,
    ...(mayRename ? [renaming] : [candidate(`Select ${nameOf(resource.node)} with a \`target\``, targeting)]),
  ];
}

/** A patch cannot add a resource, though people list whole ones as patches in the hope that it will. */
function asResource(document: MapNode, trace: Trace): Candidate[] {
  const patch = failedStep(trace)?.step.patch;
  const listing = patch?.entry && listingOf(trace, patch.entry);
  if (!listing || patch.documents.length > 1 || document.source?.host) return [];
  const isPartial =
    get(get(document, 'spec'), 'selector') === undefined &&
    /^(?:Deployment|StatefulSet|DaemonSet)$/.test(idOf(document).kind);
  const path = textOf(get(listing.item, 'path') ?? listing.item);
  return isPartial
    ? []
    : [candidate(`Add ${code(path)} as a new resource, under \`resources\``, relist(listing, 'resources', path))];
}
