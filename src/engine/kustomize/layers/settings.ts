// Everything besides files that a step's result can depend on is one value, and every cache is keyed by it.
// Equal settings are the same object, so a new field of the input is covered without a change here.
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
  /** An `openapi` field in any layer replaces it for the rest of the build. */
  readonly schema: Schema;
  /** Until a schema is chosen: what a custom one would leave of the built-in one. */
  readonly builtin: BuiltinPlace | 'chosen';
}

const variantsOf = memoize((_: Options) => memoize((_: Schema) => new Map<Settings['builtin'], Settings>()));

/** The one object with these fields. */
export function settingsOf(wanted: Settings): Settings {
  const variants = variantsOf(wanted.options)(wanted.schema);
  if (!variants.has(wanted.builtin)) variants.set(wanted.builtin, wanted);
  return variants.get(wanted.builtin) as Settings;
}

const OPTIONS_KEPT = 16;

/** Gives the settings that a build starts with. */
export function createSettingsCache(): (input: KustomizeInput) => Settings {
  const known = new LRUCache<string, Options>({ max: OPTIONS_KEPT, memoMethod: (json) => JSON.parse(json) });
  return ({ files: _files, dir: _dir, ...options }) =>
    settingsOf({ options: known.memo(JSON.stringify(options)), schema: KUSTOMIZE_SCHEMA, builtin: 'dropped' });
}
