import { groupBy } from '../group.ts';
import { idOf } from '../resource/identity.ts';
import type { Resource } from '../resource/resource.ts';
import { diffResource } from './diff.ts';
import { changesByLineage } from './steps.ts';
import type { Trace } from './trace.ts';

type Identify = (resource: Resource, trace: Trace) => string;

function fullName({ node }: Resource): string {
  const { group, kind, namespace, name } = idOf(node);
  return [group, kind, namespace, name].join('\n');
}

function firstVersion(resource: Resource, trace: Trace): Resource {
  return changesByLineage(trace).get(resource.lineage)?.[0]?.change.after ?? resource;
}

/** Tried in order. The printed name comes first, as in a cluster. The others find a base that each overlay renames. */
const IDENTITIES: readonly Identify[] = [
  fullName,
  ({ lineage }) => lineage,
  (resource, trace) => fullName(firstVersion(resource, trace)),
  (resource, trace) => {
    const { kind, name } = idOf(firstVersion(resource, trace).node);
    return `${kind}\n${name}`;
  },
];

/** The output of `other`, in which each resource has the lineage of its counterpart among `resources` of `trace`. */
export function counterparts(other: Trace, trace: Trace, resources: readonly Resource[]): Resource[] {
  const lineages = new Map<Resource, string>();
  let unpaired = resources;
  for (const identify of IDENTITIES) {
    const waiting = groupBy(
      other.output.filter((candidate) => !lineages.has(candidate)),
      (candidate) => identify(candidate, other),
    );
    const paired = new Set<Resource>();
    for (const [identity, own] of groupBy(unpaired, (resource) => identify(resource, trace))) {
      for (const [resource, partner] of likeliestPairs(own, trace, waiting.get(identity) ?? [], other)) {
        if (paired.has(resource) || lineages.has(partner)) continue;
        lineages.set(partner, resource.lineage);
        paired.add(resource);
      }
    }
    unpaired = unpaired.filter((resource) => !paired.has(resource));
  }
  return other.output.map((resource) => ({
    ...resource,
    lineage: lineages.get(resource) ?? `other\n${resource.lineage}`,
  }));
}

/** Past this many possible pairs, copies are paired in order. */
const MOST_PAIRS = 2500;

/**
 * A base that is included several times gives copies with one identity. Those that share the most words in their names
 * and folders go together, such as `staging/eu` and `prod/eu`, and after that those that differ in the fewest lines.
 */
function likeliestPairs(
  own: readonly Resource[],
  trace: Trace,
  others: readonly Resource[],
  other: Trace,
): [Resource, Resource][] {
  const count = own.length * others.length;
  if (count <= 1 || count > MOST_PAIRS)
    return own.slice(0, others.length).map((resource, index) => [resource, others[index] as Resource]);
  const scored = own.flatMap((resource) => {
    const words = wordsOf(resource, trace);
    return others.map((partner) => ({
      pair: [resource, partner] as [Resource, Resource],
      shared: [...wordsOf(partner, other)].filter((word) => words.has(word)).length,
      lines: diffResource(partner, resource).hunks.reduce((sum, { added, removed }) => sum + added + removed, 0),
    }));
  });
  return scored.sort((a, b) => b.shared - a.shared || a.lines - b.lines).map(({ pair }) => pair);
}

function wordsOf({ node, lineage }: Resource, trace: Trace): Set<string> {
  const { name, namespace } = idOf(node);
  const layers = changesByLineage(trace).get(lineage)?.[0]?.placed.layers ?? [];
  return new Set([name, namespace, ...layers.map(({ dir }) => dir)].join().match(/[a-z\d]+/gi));
}
