import { within } from '../../failure.ts';
import { type Decoded, entryOf, stringMap, struct } from '../decoding/shape.ts';
import { FIELD_SPECS, type FieldSpec, fieldSpec } from '../field-paths/field-spec.ts';
import type { Kustomization } from '../kustomization/fields.ts';
import type { Builtin } from '../plugin.ts';
import { mergeFieldSpecs, type TransformerConfig } from '../transformer-config/config.ts';
import { setPairs } from './pairs.ts';

const CONFIG = struct('builtins.LabelTransformerPlugin', { labels: stringMap, fieldSpecs: FIELD_SPECS });

const OWN_LABELS = [fieldSpec({}, 'metadata/labels', true)];

export const LABELS: Builtin<Decoded<typeof CONFIG> & { common?: true }> = {
  kind: 'LabelTransformer',
  shape: CONFIG,
  fromKustomization({ node, labels, commonLabels }, config) {
    if (labels.length === 0 && commonLabels.length === 0) return [];
    return [
      ...labels.map((entry) => ({ node: entry.node, labels: entry.pairs, fieldSpecs: specsOf(entry, config) })),
      // kustomize runs `commonLabels` even if it is empty, which shows in `transformerAnnotations`.
      { node, labels: commonLabels, fieldSpecs: config.commonLabels, common: true },
    ];
  },
  configure(config) {
    const { node, labels, common } = config;
    const at = common ? entryOf({ node, commonLabels: labels }, 'commonLabels')?.[0] : undefined;
    return [setPairs(common ? 'commonLabels' : 'labels', at ?? node, labels, config)];
  },
};

type Entry = Kustomization['labels'][number];

function specsOf(entry: Entry, config: TransformerConfig): readonly FieldSpec[] {
  const merge = (specs: readonly FieldSpec[], more: readonly FieldSpec[], what = 'labels'): readonly FieldSpec[] =>
    within(`failed to merge ${what}`, () => mergeFieldSpecs(specs, more));
  const own = merge(entry.fields, config.labels);
  if (entry.includeSelectors) return merge(own, config.commonLabels);
  return merge(entry.includeTemplates ? merge(own, config.templateLabels, 'template fieldSpec') : own, OWN_LABELS);
}
