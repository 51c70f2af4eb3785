// What Flux and Argo CD each implement.
import type { Stop } from '../failure.ts';
import type { Resource } from '../resource/resource.ts';
import type { Run } from '../trace/trace.ts';
import type { MapNode, Scalar, Span } from '../yaml/node.ts';
import type { ArgoEvent } from './argocd/events.ts';
import type { FluxEvent } from './flux/events.ts';
import type { Rendering } from './rendering.ts';
import type { Repository } from './repository.ts';

export interface Deployer {
  readonly name: 'flux' | 'argocd' | 'helm-release';
  /** A file without this text holds none of its objects, and need not be parsed to find that out. */
  readonly apiGroup: string;
  /** The objects that a resource in JSON form stands for: itself, none, or what an ApplicationSet generates. */
  objectsIn(resource: MapNode, repository: Repository): readonly MapNode[];
  /** False for an object that `via` can name, but that is not yet a build of the project. */
  isBuild?(object: MapNode, repository: Repository): boolean;
  /** Never fails. */
  sourcesOf(object: MapNode, repository: Repository): readonly DeployedSource[];
  /** Gives the resources to print, in order, or fails. */
  render(rendering: Rendering): readonly Resource[];
  /** The real tool's stderr for a failure, without the final line break. */
  message(stop: Stop): string;
}

/** A folder of some repository that an object deploys. */
export interface DeployedSource {
  /** Names the repository, in the same way for every object that uses it. It is the key in an input's `sources`. */
  readonly id: string;
  readonly at: Span;
  /** For an artifact that is a copy of one folder of that repository: the folder, which then is the root. */
  readonly folder?: string;
  /** From the repository's root, which is also what a missing one means. */
  readonly path?: Scalar;
  /** From `path`. */
  readonly components: readonly Scalar[];
  /** Set where the id itself tells whether this is the repository that holds the object. */
  readonly isHome?: boolean;
}

/** Something that a deployer did or saw and that no step shows, for the rules to judge. */
export type DeployEvent = FluxEvent | ArgoEvent;

/** What a trace knows of the Flux Kustomization or Argo CD Application that it builds. */
export interface Deployment {
  readonly tool: Deployer['name'];
  /** In JSON form, and as its parent printed it. */
  readonly object: MapNode;
  /** The build before it in `via`, and the lineage of the resource there that gave `object`. */
  readonly parent?: { readonly run: Run; readonly lineage: string };
  readonly events: readonly DeployEvent[];
}
