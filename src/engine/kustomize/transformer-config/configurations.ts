import { within } from '../../failure.ts';
import { memoize } from '../../memoize.ts';
import type { Source } from '../../yaml/node.ts';
import { readConfigFile } from '../decoding/config-file.ts';
import { listOf, named, struct } from '../decoding/shape.ts';
import { FS_SLICE } from '../field-paths/field-spec.ts';
import type { Kustomization } from '../kustomization/fields.ts';
import { GVK_FIELDS } from '../kustomization/selector.ts';
import type { Context } from '../plugin.ts';
import { DEFAULT_CONFIG, EMPTY_CONFIG, mergeConfigs, sortedConfig, type TransformerConfig } from './config.ts';
import { configOfDefinitions, readDefinitions } from './crds.ts';

const NAME_REFERENCE = struct('builtinconfig.NameBackReferences', { ...GVK_FIELDS, fieldSpecs: FS_SLICE });

const CONFIGURATION = struct('builtinconfig.TransformerConfig', {
  namePrefix: FS_SLICE,
  nameSuffix: FS_SLICE,
  namespace: FS_SLICE,
  commonLabels: FS_SLICE,
  labels: FS_SLICE,
  templateLabels: FS_SLICE,
  commonAnnotations: FS_SLICE,
  nameReference: named('builtinconfig.nbrSlice', listOf(NAME_REFERENCE)),
  varReference: FS_SLICE,
  images: FS_SLICE,
  replicas: FS_SLICE,
});

const readConfiguration = memoize((source: Source) =>
  sortedConfig(readConfigFile(CONFIGURATION, source, 'lenient-known')),
);

/** Merges the default config, and a kustomization's `configurations` and `crds`, into the config from its bases. */
export function withLayerConfig(
  config: TransformerConfig,
  { configurations, crds }: Kustomization,
  context: Context,
): TransformerConfig {
  const written = configurations.reduce(
    (merged, path) => mergeConfigs(merged, readConfiguration(context.read(path))),
    EMPTY_CONFIG,
  );
  const own = mergeConfigs(DEFAULT_CONFIG, written);
  const configured = within('merging config', () => mergeConfigs(config, own));
  const derived = within(`loading CRDs [${crds.map(({ text }) => text).join(' ')}]`, () =>
    crds.reduce((merged, path) => {
      const source = context.read(path);
      const definitions = within(`unable to parse open API definition from '${path.text}'`, () =>
        readDefinitions(source),
      );
      return mergeConfigs(merged, configOfDefinitions(definitions));
    }, EMPTY_CONFIG),
  );
  return within('merging CRDs', () => mergeConfigs(configured, derived));
}
