// The commands with which Flux and Argo CD themselves print a build.

import type { Deployment, GitopsInput } from '../../engine/exports/project.ts';
import { unknownValue } from '../../engine/exports/project.ts';
import { shellQuote } from '../../engine/exports/support.ts';
import { idOf, type Trace } from '../../engine/exports/trace.ts';
import { fromPlain, getIn, NOWHERE, type Node, setIn, textOf, writeYaml } from '../../engine/exports/yaml.ts';
import { pathWord } from './path-word.ts';

export function deployCommand({ deployment, root, stop }: Trace, input: GitopsInput): string {
  const isReal = deployment && stop?.failure.kind !== 'source-unknown';
  // Before kustomize has started, the trace has no folder.
  const dirOf = (path: Node | undefined): string =>
    root.dir === '.' ? textOf(path).replace(/^\/+/, '') || '.' : root.dir;
  if (isReal && deployment.tool === 'flux')
    return fluxCommand(deployment, dirOf(getIn(deployment.object, ['spec', 'path'])));
  if (isReal && deployment.tool === 'argocd') return argoCommand(deployment, input);
  return patchlabCommand(input);
}

function fluxCommand({ object, parent, events }: Deployment, dir: string): string {
  const { name, namespace } = idOf(object);
  const command = (file: string): string =>
    `flux build kustomization --dry-run -n ${shellQuote(namespace || 'flux-system')} --path ${pathWord(dir)} --kustomization-file ${file} -- ${shellQuote(name)}`;
  const variables = events.find((event) => event.kind === 'variables')?.variables;
  const takesFromCluster = variables && getIn(object, ['spec', 'postBuild', 'substituteFrom']);
  if (!parent && !takesFromCluster) return command(pathWord(object.source?.file ?? ''));

  const values = [...(variables?.known ?? [])].map(([key, { value }]) => [key, value ?? unknownValue(key)]);
  const given = takesFromCluster
    ? setIn(object, ['spec', 'postBuild', 'substitute'], fromPlain(Object.fromEntries(values), NOWHERE))
    : object;
  return [
    parent && '# This is the Kustomization as its parent prints it.',
    takesFromCluster && '# --dry-run skips substituteFrom, so its values are under substitute here.',
    variables?.unknown.length && '# Those that only the cluster knows are missing, and flux fills in nothing for them.',
    'object=$(mktemp)',
    `printf %s ${shellQuote(writeYaml(given))} > "$object"`,
    command('"$object"'),
  ]
    .filter(Boolean)
    .join('\n');
}

/** Argo CD renders nothing without its server, so Patchlab's own command comes along as a comment. */
function argoCommand({ object, parent, events }: Deployment, input: GitopsInput): string {
  const { kind, name } = idOf(object);
  const offline = `# Without a server: ${patchlabCommand(input).replace(/\p{Cc}/gu, ' ')}`;
  if (kind === 'ApplicationSet') {
    const file = pathWord(object.source?.file ?? '');
    const asWritten = parent ? ['# It takes the ApplicationSet as written, without what its parent changes.'] : [];
    return ['# This needs "argocd login".', ...asWritten, offline, `argocd appset generate ${file} -o yaml`].join('\n');
  }
  const [source, other] = events.filter((event) => event.kind === 'argocd-source');
  const local = source && !other ? ` --local "$PWD"/${shellQuote(source.dir)} --local-repo-root "$PWD"` : '';
  return [
    `# This needs "argocd login", and takes the Application${local ? '' : ' and its sources'} as that server has ${local ? 'it' : 'them'}.`,
    offline,
    `argocd app manifests${local} -- ${shellQuote(name)}`,
  ].join('\n');
}

function patchlabCommand({ via, sources = {}, variables = {} }: GitopsInput): string {
  const pairs = (flag: string, given: Readonly<Record<string, string>>): string[] =>
    Object.entries(given).map((pair) => `--${flag}=${shellQuote(pair.join('='))}`);
  const chain = via.map((entry) => `--via=${shellQuote(entry)}`);
  return ['patchlab build', ...chain, ...pairs('source', sources), ...pairs('var', variables)].join(' ');
}
