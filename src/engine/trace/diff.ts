import { attempt, Stop } from '../failure.ts';
import { memoize } from '../memoize.ts';
import { idOf, type ResourceId } from '../resource/identity.ts';
import type { Resource } from '../resource/resource.ts';
import type { MapNode } from '../yaml/node.ts';
import { writeYaml } from '../yaml/write.ts';
import { diffYamlLines, type Hunk } from './line-diff.ts';
import { printable } from './printable.ts';

/** Plain data, and the same object for as long as both sides print the same. */
export interface ResourceDiff {
  readonly lineage: string;
  /** The id on the newer side. */
  readonly id: ResourceId;
  readonly status: 'added' | 'deleted' | 'changed' | 'unchanged';
  /** The empty string where there is no such side. */
  readonly before: string;
  readonly after: string;
  readonly hunks: readonly Hunk[];
}

const printed = memoize((node: MapNode): string => {
  const text = attempt(() => writeYaml(node));
  // An intermediate version may be unprintable, say for a repeated key, in a build that succeeds.
  return text instanceof Stop ? '# This version cannot be printed.\n' : text;
});

const lastDiffs = new WeakMap<MapNode, ResourceDiff>();

export function diffResource(older: Resource | null, newer: Resource | null): ResourceDiff {
  const { lineage, node } = (newer ?? older) as Resource;
  const before = older ? printed(printable(older)) : '';
  const after = newer ? printed(printable(newer)) : '';
  // The older side usually comes straight from a file, so it outlives rebuilds.
  const key = older?.node ?? node;
  const last = lastDiffs.get(key);
  if (last?.lineage === lineage && last.before === before && last.after === after) return last;

  const status = !older ? 'added' : !newer ? 'deleted' : before === after ? 'unchanged' : 'changed';
  const diff: ResourceDiff = { lineage, id: idOf(node), status, before, after, hunks: diffYamlLines(before, after) };
  lastDiffs.set(key, diff);
  return diff;
}

/** Pairs resources by lineage, in the newer order, with the deleted ones last. */
export function diffResources(older: readonly Resource[], newer: readonly Resource[]): ResourceDiff[] {
  const unpaired = new Map(older.map((resource) => [resource.lineage, resource]));
  const diffs = newer.map((resource) => {
    const partner = unpaired.get(resource.lineage) ?? null;
    unpaired.delete(resource.lineage);
    return diffResource(partner, resource);
  });
  return [...diffs, ...[...unpaired.values()].map((resource) => diffResource(resource, null))];
}
