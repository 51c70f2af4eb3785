import { memoize } from '../../engine/memoize.ts';
import type { Resource } from '../../engine/resource/resource.ts';
import { diffResources, type ResourceDiff } from '../../engine/trace/diff.ts';
import type { TextDiff } from '../diff/rows.ts';

const textDiffOf = memoize(
  ({ lineage, id, status, before, after, hunks }: ResourceDiff): TextDiff => ({
    key: lineage,
    kind: id.kind,
    name: id.name,
    namespace: id.namespace,
    status,
    // An unchanged text crosses to the page once.
    before: status === 'unchanged' ? '' : before,
    after,
    hunks,
  }),
);

export function textDiffs(before: readonly Resource[], after: readonly Resource[]): TextDiff[] {
  return diffResources(before, after).map(textDiffOf);
}
