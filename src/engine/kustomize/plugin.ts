// The interface that every transformer shares, whether a kustomization's field or a plugin config asks for it.
import type { Schema } from '../schema/schema.ts';
import type { PatchRun, Step } from '../trace/trace.ts';
import type { MapNode, Scalar, Source, Span } from '../yaml/node.ts';
import type { Dialect } from './decoding/decode.ts';
import type { Shape } from './decoding/shape.ts';
import type { Loader } from './files/loader.ts';
import type { Kustomization } from './kustomization/fields.ts';
import type { ResourceSet } from './resource-set/resource-set.ts';
import type { TransformerConfig } from './transformer-config/config.ts';

export interface Context {
  /**
   * Reads a file, relative to the kustomization and under its load restriction.
   * While the file is unchanged this is the same object, so whatever is derived from it can be memoized.
   */
  read(path: Scalar): Source;
  /** The string's text as a source of its own, such as an inline patch. The same object while the text is unchanged. */
  inline(host: Scalar): Source;
  /** Read it when the step runs: an `openapi` field in any layer so far may have replaced it. */
  readonly schema: Schema;
  /** The name of the kustomization's folder. */
  readonly dirName: string;
  /** Whether `createParent` is off. */
  readonly stock: boolean;
  /** Adds a line to stderr. */
  warn(line: string): void;
}

/** Becomes one step of the trace. */
export interface Transformer {
  readonly action: string;
  readonly title: string;
  readonly at: Span;
  readonly chart?: Step['chart'];
  /** A patch says what it matched through `report`, before it changes anything. */
  apply(resources: ResourceSet, report: (patch: PatchRun) => void): void;
}

/** One of kustomize's built-in transformer plugins. */
export interface Builtin<Config> {
  /** The `kind` of its plugin config, such as `PrefixTransformer`. */
  readonly kind: string;
  readonly shape: Shape<Config>;
  /** How kustomize reads that config. Default `lenient`. */
  readonly dialect?: Dialect;
  /** What it puts before the message when that config cannot be read. */
  readonly unreadable?: string;
  /** The configs that a kustomization's own fields stand for. kustomize makes one plugin of each. */
  fromKustomization?(kustomization: Kustomization, config: TransformerConfig): Config[];
  /** Checks a config and reads the files it names. All of a layer's plugins are configured before any runs. */
  configure(config: Config, context: Context): Transformer[];
}

/** Becomes one step of the trace. What it makes is added, or merged in as its `behavior` says. */
export interface Generator extends Omit<Transformer, 'apply'> {
  generate(): readonly MapNode[];
}

/** One of kustomize's built-in generator plugins. */
export interface BuiltinGenerator<Config> {
  readonly kind: string;
  readonly shape: Shape<Config>;
  fromKustomization?(kustomization: Kustomization, inheritedNamespace: string): readonly Config[];
  configure(config: Config, loader: Loader): Generator;
}
