import { type Decoded, entryOf, stringMap, struct } from '../decoding/shape.ts';
import { FIELD_SPECS } from '../field-paths/field-spec.ts';
import type { Builtin } from '../plugin.ts';
import { setPairs } from './pairs.ts';

const CONFIG = struct('builtins.AnnotationsTransformerPlugin', { annotations: stringMap, fieldSpecs: FIELD_SPECS });

export const ANNOTATIONS: Builtin<Decoded<typeof CONFIG>> = {
  kind: 'AnnotationsTransformer',
  shape: CONFIG,
  fromKustomization: ({ node, commonAnnotations }, config) =>
    commonAnnotations.length > 0
      ? [{ node, annotations: commonAnnotations, fieldSpecs: config.commonAnnotations }]
      : [],
  configure(config) {
    const { node, annotations } = config;
    const at = entryOf({ node, commonAnnotations: annotations }, 'commonAnnotations')?.[0] ?? node;
    return [setPairs('commonAnnotations', at, annotations, config)];
  },
};
