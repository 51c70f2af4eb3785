// What a Kustomization's `sourceRef` leads to.
import { dirName, joinPath } from '../../kustomize/files/paths.ts';
import { idOf } from '../../resource/identity.ts';
import { get, getIn, itemsOf, type MapNode, type Node, textOf } from '../../yaml/node.ts';
import type { DeployedSource } from '../deployer.ts';
import type { Repository } from '../repository.ts';

/** What `flux bootstrap` and the Flux Operator call the repository that a cluster is synced from. */
const BOOTSTRAPPED = 'flux-system';

export function sourceOf(object: MapNode, repository: Repository): DeployedSource {
  const spec = get(object, 'spec');
  const [reference, written] = [get(spec, 'sourceRef'), get(spec, 'path')];
  const path = written?.kind === 'scalar' && written.tag !== 'null' ? written : undefined;
  const copied = textOf(get(reference, 'kind')) === 'ExternalArtifact' ? copiedFrom(object, repository) : undefined;
  const [kind = '', name = ''] = ['kind', 'name'].map((key) => textOf(get(copied?.reference ?? reference, key)));
  const folder = copied?.folder;
  const exists = repository.tree.entry(joinPath('.', folder ?? '', path?.text ?? '')) !== 'missing';
  return {
    id: `${kind}/${name}`,
    at: reference ?? object,
    path,
    folder,
    components: itemsOf(get(spec, 'components')).filter((item) => item.kind === 'scalar'),
    isHome: !reference || isHome(kind, name, exists, repository),
  };
}

function isHome(kind: string, name: string, pathExists: boolean, repository: Repository): boolean | undefined {
  if (kind === 'ExternalArtifact') return false;
  // An image or a bucket may hold just one folder of the repository.
  if (name === BOOTSTRAPPED) return kind === 'GitRepository' || pathExists;
  const urlsOf = (wanted: string): string[] =>
    repository
      .resourcesOfKind(kind)
      .filter((node) => idOf(node).name === wanted)
      .map((node) => repositoryName(textOf(getIn(node, ['spec', 'url']))));
  const [own, home] = [urlsOf(name), urlsOf(BOOTSTRAPPED)];
  if (own.length === 0) return undefined;
  if (home.length > 0) return own.every((url) => home.includes(url));
  return pathExists ? undefined : false;
}

/** The same for the SSH and HTTPS addresses of one repository. */
function repositoryName(url: string): string {
  return url.toLowerCase().replace(/^\w+:\/\/(?:[^@/]*@)?|(?:\.git)?\/?$/g, '');
}

interface Copy {
  readonly reference: Node | undefined;
  readonly folder: string;
}

/** For an artifact that an ArtifactGenerator makes of folders below one folder of one source, in the same layout. */
function copiedFrom(object: MapNode, repository: Repository): Copy | undefined {
  const name = textOf(getIn(object, ['spec', 'sourceRef', 'name']));
  const artifacts = repository.resourcesOfKind('ArtifactGenerator').flatMap((generator) =>
    itemsOf(getIn(generator, ['spec', 'artifacts']))
      .filter((artifact) => textOf(get(artifact, 'name')) === name)
      .map((artifact) => ({ generator, artifact })),
  );
  const folderOf = ({ source }: Node): string => dirName(source?.file ?? '');
  const beside = artifacts.filter(({ generator }) => folderOf(generator) === folderOf(object));
  const copies = (beside.length > 0 ? beside : artifacts).flatMap(({ generator, artifact }) =>
    itemsOf(get(artifact, 'copy')).map((copy) => copyOf(copy, generator)),
  );
  const keyOf = (copy: Copy | undefined): string => `${copy?.folder} ${textOf(get(copy?.reference, 'name'))}`;
  return copies.every((copy) => keyOf(copy) === keyOf(copies[0])) ? copies[0] : undefined;
}

function copyOf(copy: Node, generator: MapNode): Copy | undefined {
  const [, alias, from, glob] = /^@([^/]+)((?:\/[^/*?[{]+)*)\/(\*\*)?$/.exec(textOf(get(copy, 'from'))) ?? [];
  const to = /^@artifact(.*?)\/?$/.exec(textOf(get(copy, 'to')))?.[1];
  if (from === undefined || to === undefined || get(copy, 'exclude')) return undefined;
  if (glob ? !from.endsWith(to) : from !== to) return undefined;
  const sources = itemsOf(getIn(generator, ['spec', 'sources']));
  const reference = sources.find((source) => textOf(get(source, 'alias')) === alias);
  return reference && { reference, folder: joinPath('.', from.slice(0, from.length - to.length)) };
}
