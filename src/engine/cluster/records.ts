// What a run on a cluster records beside its steps.
import type { Stop } from '../failure.ts';
import type { Layer, Run } from '../trace/trace.ts';
import type { MapNode, Node, Span } from '../yaml/node.ts';
import type { FieldError } from './api/field-error.ts';
import type { Refusal } from './api/refusal.ts';
import type { Patch } from './server/patch.ts';
import type { Target } from './server/server.ts';
import type { Stored } from './server/store.ts';
import type { WriteOptions, Written } from './server/write.ts';

export interface ClusterRun {
  /** The loading of the objects that the cluster starts with, if there are any. */
  readonly start?: CommandRun;
  /** One for each line of the script that holds a command. */
  readonly commands: readonly CommandRun[];
}

export interface CommandRun {
  readonly at: Span;
  /** `apply` or `set image`. For a line of several commands, that of the last. Empty if the line was not understood. */
  readonly name: string;
  readonly exit: number;
  readonly stdout: string;
  readonly stderr: string;
  /** `stdout` in parts. */
  readonly printed: readonly Printed[];
  /**
   * Its steps, a child of the trace's root. A request is a `send` or `patch` step, and then a `store` step with no
   * source line, which leads to what the cluster holds afterwards. Their resources have no `managedFields`.
   */
  readonly layer: Layer;
  readonly requests: readonly Request[];
  /** What `-k` built. The layers of each are children of `layer`. */
  readonly builds: readonly Run[];
  readonly failures: readonly CommandFailure[];
}

export interface Printed {
  readonly text: string;
  /** The node that the text is the YAML of. */
  readonly yaml?: MapNode;
}

export interface CommandFailure {
  readonly stop: Stop;
  /** How many children the command's layer had by then. */
  readonly steps: number;
}

/** What kubectl asks of the server about one object. `apply` is server-side apply, and `restore` fills the starting state. */
export type Sending = {
  readonly target: Target;
  /** The manifest or the words that name the object. */
  readonly at: Span;
  readonly options: WriteOptions & { readonly force?: boolean };
  /** The object as a file has it, with its namespace filled in. */
  readonly manifest?: MapNode;
} & (
  | { readonly verb: 'create' | 'update' | 'apply' | 'restore'; readonly body: MapNode }
  | { readonly verb: 'delete' }
  | {
      readonly verb: 'patch';
      readonly patch: Patch;
      /** Set where the user wrote the patch, and kubectl did not work it out. */
      readonly isWritten?: boolean;
      /** For client-side apply: the last applied configuration. It has its spans if this script applied it. */
      readonly lastApplied?: Node;
    }
);

/** A request and its answer. An apply that finds nothing to change is here too, with an empty patch. */
export type Request = Sending & {
  readonly lineage: string;
  /** What the cluster held before. */
  readonly before?: Stored;
  /** Missing after a refusal, and for `delete`. */
  readonly written?: Written;
  readonly refusal?: Refusal;
  /** False where some of the kind's rules were not checked, so that a real server may refuse what was written here. */
  readonly validated: boolean;
  /** For an object that the cluster started with: what was wrong with it before, and so is not held against the request. */
  readonly faults: readonly FieldError[];
};
