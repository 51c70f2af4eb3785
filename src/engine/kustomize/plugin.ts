// The interface of every transformer and generator, whether a kustomization field or a plugin config configures it.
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
  /** A string's text as a Source, as for an inline patch. It is the same object while the text is unchanged. */
  inline(host: Scalar): Source;
  /** Read this when the step runs, not when it is configured: an `openapi` field may replace the schema. */
  readonly schema: Schema;
  /** The name of the kustomization's folder. */
  readonly dirName: string;
  /** Whether `createParent` is off. */
  readonly stock: boolean;
  /** Adds a line to stderr. */
  warn(line: string): void;
}

/** One configured transformer. Running it makes one step of the trace. */
export interface Transformer {
  readonly action: string;
  readonly title: string;
  readonly at: Span;
  readonly chart?: Step['chart'];
  /** A patch calls `report` with the resources that it matched, before it changes any. */
  apply(resources: ResourceSet, report: (patch: PatchRun) => void): void;
}

/** One of kustomize's built-in transformer plugins. */
export interface Builtin<Config> {
  /** The `kind` of its plugin config, such as `PrefixTransformer`. */
  readonly kind: string;
  readonly shape: Shape<Config>;
  /** The decoder that kustomize uses for the config. Default `lenient`. */
  readonly dialect?: Dialect;
  /** The text that kustomize puts before the error if the config cannot be decoded. */
  readonly unreadable?: string;
  /** Converts a kustomization's fields to configs of this plugin. kustomize runs the plugin once for each. */
  fromKustomization?(kustomization: Kustomization, config: TransformerConfig): Config[];
  /** Checks a config and reads the files it names. All of a layer's plugins are configured before any runs. */
  configure(config: Config, context: Context): Transformer[];
}

/** One configured generator, and one step of the trace. Its resources are added or merged as `behavior` says. */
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
