import type { MapNode, Scalar } from '../../yaml/node.ts';
import type { TreeFile } from './file-tree.ts';
import type { Loader } from './loader.ts';
import { commandOf, type StandInRequest, standInFile, standInResources } from './stand-in.ts';

/** Matches a Git URL: a scheme and host, or `user@host:`, followed by the path of a repository. */
const REPOSITORY =
  /^(?:git::)?(?:file:\/\/.|(?:(?:ssh|https?):\/\/[^/?]+\/|[a-z][a-z\d-]*@[^/:?]+[/:]|github\.com[/:])(?:[^/?]*\/|[^/?]*\.git))/i;

export function isRemoteRepository(reference: string): boolean {
  return REPOSITORY.test(reference);
}

export function isRemoteFile(reference: string): boolean {
  return /^https?:\/\//i.test(reference);
}

export function isRemote(reference: string): boolean {
  return isRemoteFile(reference) || isRemoteRepository(reference);
}

/** Whether a URL is a repository or a file. kustomize finds out by downloading it. We only need to pick a command. */
function looksLikeRepository(url: string): boolean {
  if (!isRemoteFile(url)) return true;
  if (/^[^?]*\.(?:ya?ml|json)(?:\?|$)/i.test(url) || !isRemoteRepository(url)) return false;
  return /\/\/.*\/\/|\.git(?:[/?]|$)|\/_git\/|[?&](?:ref|version)=|^https?:\/\/(?:github\.com|gitlab\.com|bitbucket\.org)\//i.test(
    url,
  );
}

/** Describes a URL for a stand-in. The label becomes a file name, so it omits the scheme, credentials and query. */
export function describeUrl(at: Scalar): Pick<StandInRequest, 'at' | 'name' | 'label' | 'inputs'> {
  const [address = '', query] = at.text.split('?');
  const ref = new URLSearchParams(query).get('ref') ?? '';
  return {
    at,
    name: at.text,
    label: `${address.replace(/^(?:.*?:\/\/)?(?:[^/]*@)?/, '').replace(/\.ya?ml$/, '')}-${ref}`,
    inputs: [at.text],
  };
}

function download(at: Scalar): StandInRequest {
  return { ...describeUrl(at), need: 'remote-file', command: commandOf('curl', '-fsSL', at.text) };
}

/** The stand-in for a patch, a schema or any other file that an entry names by URL. */
export function remoteFileFor(at: Scalar, loader: Loader): TreeFile {
  return standInFile(download(at), loader);
}

export function remoteResources(at: Scalar, loader: Loader): readonly MapNode[] {
  if (!looksLikeRepository(at.text)) return standInResources(download(at), loader);
  return standInResources(
    { ...describeUrl(at), need: 'remote-base', command: commandOf('kustomize', 'build', at.text) },
    loader,
  );
}
