// What a run records. Diffs, origins and explanations are all read from this.
import type { PatchType } from '../api.ts';
import type { ClusterRun } from '../cluster/records.ts';
import type { Stop } from '../failure.ts';
import type { Deployment } from '../gitops/deployer.ts';
import type { Kustomization } from '../kustomize/kustomization/fields.ts';
import type { Selector } from '../kustomize/kustomization/selector.ts';
import type { ListMerge, OperationRun } from '../patch/records.ts';
import type { Resource } from '../resource/resource.ts';
import type { Schema } from '../schema/schema.ts';
import type { ToolInput } from '../stages.ts';
import type { Node, Span } from '../yaml/node.ts';

/** The two implementations of reading, merging and printing YAML. Every stage uses one of them. */
export type Tool = 'kustomize' | 'kubectl';

export interface Trace {
  readonly tool: Tool;
  readonly input: ToolInput;
  readonly root: Layer;
  /** The printed resources, in order and without bookkeeping. Empty after a failure. */
  readonly output: readonly Resource[];
  /** The schema that strategic merges went by. */
  readonly schema: Schema;
  /** The files whose contents the run read. */
  readonly filesRead: ReadonlySet<string>;
  /** For a build as Flux or Argo CD would make it. After a failure in a parent, this and all else are the parent's. */
  readonly deployment?: Deployment;
  /** For commands on a cluster. They go on after a failure, so it is here and not in `stop`; `output` is what is stored. */
  readonly cluster?: ClusterRun;
  readonly stop?: Stop;
}

/** One kustomization at one place in the tree, or the whole of a `kubectl patch`. */
export interface Layer {
  readonly kind: 'layer';
  readonly dir: string;
  /** A component works on its parent's resources; any other layer starts with none. */
  readonly component: boolean;
  /** Missing where there is none, or where it could not be read. */
  readonly kustomization?: Kustomization;
  /** The kustomization's path, where one was found. */
  readonly file?: string;
  /** The entry of the parent that lists this layer. */
  readonly at: Span;
  /** In the order they ran. Each layer that was under way at a failure has `failed`, and ends there. */
  readonly children: readonly (Step | Layer)[];
  readonly failed?: boolean;
}

export interface Step {
  readonly kind: 'step';
  /** `load`, `generate`, `patch`, or for the rest the field or pass: `namespace`, `images`, `hash`, `nameReference`. */
  readonly action: string;
  /** For the timeline: `load deploy.yaml`, `patch env.yaml`, `namespace`. */
  readonly title: string;
  /** The entry that asked for this step. */
  readonly at: Span;
  /** A patch lists every resource that it was applied to, changed or not. */
  readonly changes: readonly Change[];
  readonly patch?: PatchRun;
  /** For a Helm chart: the paths of its stand-in and of the values files that kustomize looks for. Any may be missing. */
  readonly chart?: { readonly standIn: string; readonly valuesFiles: readonly string[] };
  /** The changes of a failed step are those made before the failure. */
  readonly failed?: boolean;
}

/** `before` is null for a new resource, and `after` for a deleted one. */
export interface Change extends ChangeDetail {
  readonly before: Resource | null;
  readonly after: Resource | null;
}

export interface ChangeDetail {
  /** For a strategic merge or merge patch: the document that was merged in, and what became of its lists. */
  readonly document?: Node;
  readonly lists?: readonly ListMerge[];
  /** For a JSON patch. */
  readonly operations?: readonly OperationRun[];
}

export interface PatchRun {
  readonly type: PatchType;
  /** `generated` is a patch that nobody wrote: kubectl worked it out, for `apply` or `label`, say. */
  readonly via: 'patches' | 'patchesStrategicMerge' | 'patchesJson6902' | 'plugin' | 'kubectl' | 'generated';
  /** The entry in the kustomization, or the plugin's config. Missing for kubectl. */
  readonly entry?: Node;
  /** One list of operations, or the documents to merge. */
  readonly documents: readonly Node[];
  readonly target?: Selector;
  /** All that the patch was meant for, as they were before it, including any that a failure left unvisited. */
  readonly matched: readonly Resource[];
}

/** What the real tool does with an input, and how. */
export interface Run {
  readonly exit: number;
  readonly stdout: string;
  readonly stderr: string;
  readonly trace: Trace;
}

/** Runs an input on the engine's own caches. */
export type Runner = (input: ToolInput) => Run;
