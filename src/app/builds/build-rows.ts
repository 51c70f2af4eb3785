// The rows of the picker: each cluster with its objects, and then the folders.
import { groupBy } from '../../engine/exports/support.ts';
import { clusterOf } from '../../workspace/build-choice.ts';
import type { ListedBuild } from '../../workspace/builds.ts';

export interface BuildRow {
  readonly build: ListedBuild;
  /** The heading that it stands under. Empty where there are only folders. */
  readonly group: string;
  readonly startsGroup: boolean;
  /** How many of its parents are listed above it. */
  readonly depth: number;
}

const FOLDERS = 'Folders, as kustomize alone builds them';

/** The builds that have every word of the search. Without its parents, a row that was found is not indented. */
export function buildRows(builds: readonly ListedBuild[], search: string): BuildRow[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const found = builds.filter(({ via, dir, object }) => {
    const text = [via && clusterOf(via), object?.name, dir].join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  });
  const folders = builds.some(({ via }) => via) ? FOLDERS : '';
  const groupOf = ({ via }: ListedBuild): string => (via ? clusterOf(via).replace(/^\.$/, 'Top folder') : folders);
  return [...groupBy(found, groupOf)].flatMap(([group, members]) =>
    members.map((build, index) => ({
      build,
      group,
      startsGroup: index === 0 && group !== '',
      depth: build.via && words.length === 0 ? build.via.length - 1 : 0,
    })),
  );
}
