// A layer that is built again makes new nodes, though an edit leaves most of its resources as they were.
// Handing back the old ones keeps all that is memoized on them: later patches, indexes, printing and diffs.
import { memoize } from '../../memoize.ts';
import type { Resource } from '../../resource/resource.ts';
import type { Change } from '../../trace/trace.ts';
import { weightOf } from '../../trace/weight.ts';
import type { MapNode, Node, Scalar } from '../../yaml/node.ts';

export type Revised = Omit<Change, 'before'>;

interface Revision {
  /** Missing where there is nothing to record. */
  readonly change?: Change;
  readonly weight: number;
}

const revisionsUnder = memoize((_config: object) => memoize((_settings: object) => new WeakMap<Resource, Revision>()));

/** What `make` gives, or gave last time for the very same settings, config and resource. */
export function revision(settings: object, config: object, before: Resource, make: () => Revised): Revision {
  const revisions = revisionsUnder(config)(settings);
  const last = revisions.get(before);
  if (last) return last;
  const revised = make();
  const isIdle = revised.after === before && !revised.document && !revised.operations;
  const change = isIdle ? undefined : { before, ...revised };
  const made = { change, weight: change ? weightOf(change) : 0 };
  revisions.set(before, made);
  return made;
}

const lastLoaded = new WeakMap<MapNode, Resource>();

/** A resource that was just loaded, or the one that its document gave last time. */
export function reuseLoaded(resource: Resource): Resource {
  const last = lastLoaded.get(resource.node);
  if (last?.lineage === resource.lineage) return last;
  lastLoaded.set(resource.node, resource);
  return resource;
}

const lastChanges = new WeakMap<MapNode, { before: Resource; after: Resource }>();

/** `after`, or what `before` became last time if nothing can tell the two apart. */
export function reuseChanged(before: Resource, after: Resource): Resource {
  const last = lastChanges.get(before.node);
  const sameLinks = last?.before.links === before.links && last?.after.links?.size === after.links?.size;
  if (last && sameLinks && identical(last.after.node, after.node)) {
    return last.after.lineage === after.lineage ? last.after : { ...last.after, lineage: after.lineage };
  }
  lastChanges.set(before.node, { before, after });
  return after;
}

/** Down to styles and positions. Both come from one node, so all but the changed paths are the same objects. */
function identical(a: Node, b: Node): boolean {
  if (a === b) return true;
  if (a.source !== b.source || a.start !== b.start || a.end !== b.end) return false;
  if (a.kind === 'scalar') return b.kind === 'scalar' && sameScalar(a, b);
  if (a.kind === 'list') return b.kind === 'list' && a.flow === b.flow && allIdentical(a.items, b.items);
  return b.kind === 'map' && a.flow === b.flow && allIdentical(a.keys, b.keys) && allIdentical(a.values, b.values);
}

function sameScalar(a: Scalar, b: Scalar): boolean {
  return a.text === b.text && a.tag === b.tag && a.style === b.style && a.collection === b.collection;
}

function allIdentical(a: readonly Node[], b: readonly Node[]): boolean {
  return a === b || (a.length === b.length && a.every((node, index) => identical(node, b[index] as Node)));
}
