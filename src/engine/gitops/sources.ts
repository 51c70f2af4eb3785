// Which folder of the files is the root of the repository that an object names. The files carry no Git remote.
import { joinPath } from '../kustomize/files/paths.ts';
import { memoize } from '../memoize.ts';
import type { DeployedSource } from './deployer.ts';
import type { Repository } from './repository.ts';

/** Undefined where the files do not tell, and the user has not said. */
export function rootOf(
  source: DeployedSource,
  repository: Repository,
  answers: Readonly<Record<string, string>> = {},
): string | undefined {
  if (Object.hasOwn(answers, source.id)) return joinPath(answers[source.id] as string, source.folder ?? '');
  return (source.isHome ?? homeSources(repository).has(source.id)) ? (source.folder ?? '.') : undefined;
}

/** A source is this repository if no other is named, or if it is used to deploy a folder of Kustomizations or Applications here. */
const homeSources = memoize((repository: Repository): ReadonlySet<string> => {
  const sources = [...repository.written.values()]
    .flat()
    .flatMap(({ deployer, node }) => deployer.sourcesOf(node, repository))
    .filter(({ isHome }) => isHome !== false);
  const ids = new Set(sources.map(({ id }) => id));
  if (ids.size === 1) return ids;
  const files = [...repository.written.keys()];
  const deploysObjects = ({ path }: DeployedSource): boolean => {
    const dir = joinPath('.', path?.text ?? '');
    return files.some((file) => file.startsWith(`${dir}/`));
  };
  return new Set(sources.filter(deploysObjects).map(({ id }) => id));
});
