// The builds of a workspace as plain data, for choosing one.
import type { Build, DeployedBuild } from '../engine/exports/project.ts';
import { projectOf } from '../engine/exports/project.ts';
import type { Runner, Trace } from '../engine/exports/trace.ts';
import { idOf } from '../engine/exports/trace.ts';
import { childrenOf, entriesOf, get, getIn, itemsOf, type Node, textOf } from '../engine/exports/yaml.ts';
import { type BuildChoice, clusterOf } from './build-choice.ts';
import type { Workspace } from './workspace.ts';

export interface ListedBuild extends BuildChoice, Pick<Build, 'id' | 'role'> {
  readonly object?: ListedObject;
}

/** A Flux Kustomization, or an Argo CD Application or ApplicationSet. */
export interface ListedObject {
  readonly tool: string;
  readonly kind: string;
  readonly name: string;
  /** The folders that it names, if their repository is here. */
  readonly dirs: readonly string[];
  /** Its fields that change what those folders print. */
  readonly changes: readonly string[];
  /** `elsewhere` is for one whose files are not in the workspace. */
  readonly state: 'builds' | 'fails' | 'elsewhere' | 'needs-stand-in';
}

type Repository = Pick<Workspace, 'files' | 'sources' | 'variables'>;

const CHANGES_OUTPUT = /^(targetNamespace|name(Prefix|Suffix)|patches|images|components|commonMetadata|postBuild)$/;
const NOT_HERE = ['source-unknown', 'flux-path-invalid', 'argocd-path-invalid'];

/** Objects first, with parents before their children, and then folders. It runs every object's build. */
export function listBuilds({ files, sources, variables }: Repository, run: Runner): ListedBuild[] {
  const { builds } = projectOf({ tool: 'gitops', files, via: [], sources, variables }, run);
  const listed = builds.map(({ id, dir, role, deployed, input }): ListedBuild => {
    if (!deployed) return { id, dir, role };
    return { id, dir, role, via: deployed.via, object: objectOf(deployed, run(input).trace) };
  });
  return [...listed.filter(({ via }) => via), ...listed.filter(({ via }) => !via)];
}

function objectOf({ tool, object, dirs }: DeployedBuild['deployed'], { stop }: Trace): ListedObject {
  const { kind, name } = idOf(object);
  const failure = stop?.failure.kind;
  const state = !failure
    ? 'builds'
    : NOT_HERE.includes(failure)
      ? 'elsewhere'
      : failure === 'needs-stand-in'
        ? failure
        : 'fails';
  // An ApplicationSet deploys no folder itself: its paths are a generator's and a template's.
  return {
    tool,
    kind,
    name,
    dirs: kind === 'ApplicationSet' ? [] : dirs,
    changes: changesOf(get(object, 'spec')),
    state,
  };
}

function changesOf(spec: Node | undefined): string[] {
  const keysOf = (map: Node | undefined): string[] =>
    entriesOf(map).flatMap(([key, value]) => (childrenOf(value).length > 0 || textOf(value) !== '' ? key.text : []));
  const options = [get(spec, 'source'), ...itemsOf(get(spec, 'sources'))].map((source) => get(source, 'kustomize'));
  const destination = getIn(spec, ['destination', 'namespace']) ? ['destination.namespace'] : [];
  return [
    ...new Set([...keysOf(spec).filter((key) => CHANGES_OUTPUT.test(key)), ...options.flatMap(keysOf), ...destination]),
  ];
}

/** Whether this is an object that deploys files of the workspace. */
function isDeployedHere({ object }: ListedBuild): boolean {
  return object !== undefined && object.state !== 'elsewhere';
}

/**
 * The build that a repository opens on: something that is deployed, at best one that production patches. A
 * kustomization at the very top says what the folder is for, so only an object that deploys that one replaces it.
 */
export function likeliestBuild(builds: readonly ListedBuild[]): ListedBuild | undefined {
  const folder = builds.find(({ via }) => !via);
  const hasTop = folder?.dir === '.';
  const objects = builds.filter((build) => isDeployedHere(build) && (!hasTop || build.object?.dirs.includes('.')));
  const parents = new Set(builds.map(({ via }) => JSON.stringify(via?.slice(0, -1))));
  const scoreOf = (build: ListedBuild): number =>
    [
      !parents.has(JSON.stringify(build.via)),
      build.object?.state === 'builds',
      /\bprod/i.test(`${clusterOf(build.via ?? [])} ${build.dir} ${build.object?.name}`),
      build.object?.changes.includes('patches'),
      /\bapps?\b/i.test(build.dir),
    ].reduce((score, holds) => 2 * score + Number(holds), 0);
  return (
    objects.map((build) => ({ build, score: scoreOf(build) })).sort((a, b) => b.score - a.score)[0]?.build ??
    folder ??
    builds[0]
  );
}
