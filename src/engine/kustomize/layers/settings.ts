// `Settings` holds everything other than files that a step's result can depend on, and is part of every cache key.
// Equal settings are the same object. A new field of the input therefore invalidates the caches without a change here.
import { LRUCache } from 'lru-cache';
import { memoize } from '../../memoize.ts';
import { KUSTOMIZE_SCHEMA } from '../../schema/builtin.ts';
import type { BuiltinPlace } from '../../schema/custom.ts';
import type { Schema } from '../../schema/schema.ts';
import type { KustomizeInput } from '../stage.ts';

/** The flags of a build, with its root and symbolic links. */
export type Options = Omit<KustomizeInput, 'files' | 'dir'>;

export interface Settings {
  readonly options: Options;
  /** The schema in effect. An `openapi` field in any layer replaces it for the rest of the build. */
  readonly schema: Schema;
  /**
   * How a custom schema would combine with the built-in one at this point, or `chosen` once `openapi` has been read.
   */
  readonly builtin: BuiltinPlace | 'chosen';
}

const variantsOf = memoize((_: Options) => memoize((_: Schema) => new Map<Settings['builtin'], Settings>()));

/** Returns the single shared object that has these values. */
export function settingsOf(wanted: Settings): Settings {
  const variants = variantsOf(wanted.options)(wanted.schema);
  if (!variants.has(wanted.builtin)) variants.set(wanted.builtin, wanted);
  return variants.get(wanted.builtin) as Settings;
}

const OPTIONS_KEPT = 16;

/** Creates a function that returns the settings with which a build starts. */
export function createSettingsCache(): (input: KustomizeInput) => Settings {
  const known = new LRUCache<string, Options>({ max: OPTIONS_KEPT, memoMethod: (json) => JSON.parse(json) });
  return ({ files: _files, dir: _dir, ...options }) =>
    settingsOf({ options: known.memo(JSON.stringify(options)), schema: KUSTOMIZE_SCHEMA, builtin: 'dropped' });
}
