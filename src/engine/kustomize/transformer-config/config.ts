// The transformer config lists the fields that each transformer works on. A base passes its config up with its
// resources, and each layer merges it with its own.
import { fail, within } from '../../failure.ts';
import { memoize } from '../../memoize.ts';
import { type Gvk, hasGvk, sameGvk } from '../../resource/identity.ts';
import type { FieldSpec } from '../field-paths/field-spec.ts';
import { compareGvks } from '../resource-set/gvk-order.ts';
import * as defaults from './defaults/field-specs.ts';
import { NAME_REFERENCES } from './defaults/name-references.ts';

/** A kind that can be referred to by name, and the fields that refer to it. */
export interface NameReference extends Gvk {
  readonly fieldSpecs: readonly FieldSpec[];
}

/** The sections of the config, in the order that kustomize merges them, with their names in its messages. */
const SECTIONS = {
  namePrefix: 'NamePrefix',
  nameSuffix: 'NameSuffix',
  namespace: 'NameSpace',
  commonAnnotations: 'CommonAnnotations',
  commonLabels: 'CommonLabels',
  labels: 'Labels',
  templateLabels: 'TemplateLabels',
  varReference: 'VarReference',
  nameReference: 'NameReference',
  images: 'Images',
  replicas: 'Replicas',
};

type Section = keyof typeof SECTIONS;

const SECTION_NAMES = Object.keys(SECTIONS) as Section[];

export type TransformerConfig = {
  readonly [Name in Section]: readonly (Name extends 'nameReference' ? NameReference : FieldSpec)[];
};

function configOf(section: (name: Section) => readonly Gvk[]): TransformerConfig {
  return Object.fromEntries(SECTION_NAMES.map((name) => [name, section(name)])) as TransformerConfig;
}

/**
 * Sorts each section as kustomize does. The order matters, because `mergeFieldSpecs` keeps the earlier of two specs.
 */
export function sortedConfig(sections: Partial<TransformerConfig>): TransformerConfig {
  return configOf((name) => [...(sections[name] ?? [])].sort(compareGvks));
}

export const EMPTY_CONFIG = sortedConfig({});

export const DEFAULT_CONFIG = sortedConfig({
  namePrefix: defaults.NAME,
  nameSuffix: defaults.NAME,
  namespace: defaults.NAMESPACE,
  commonAnnotations: defaults.ANNOTATIONS,
  commonLabels: defaults.COMMON_LABELS,
  templateLabels: defaults.TEMPLATE_LABELS,
  varReference: defaults.VARS,
  nameReference: NAME_REFERENCES,
  images: defaults.IMAGES,
  replicas: defaults.REPLICAS,
});

export function mergeConfigs(mine: TransformerConfig, other: TransformerConfig): TransformerConfig {
  if (other === EMPTY_CONFIG) return mine;
  if (other === DEFAULT_CONFIG && (mine === EMPTY_CONFIG || mine === DEFAULT_CONFIG)) return DEFAULT_CONFIG;
  return mergerInto(mine)(other);
}

/** Returns one of its inputs if the merge adds nothing, so that the layers of a deep tree hit this cache. */
const mergerInto = memoize((mine: TransformerConfig) =>
  memoize((other: TransformerConfig) => {
    const merged = configOf((name) =>
      within(`failed to merge ${SECTIONS[name]} fieldSpec`, () => {
        const section: readonly Gvk[] =
          name === 'nameReference'
            ? mergeNameReferences(mine[name], other[name])
            : mergeFieldSpecs(mine[name], other[name]);
        return section.toSorted(compareGvks);
      }),
    );
    return [mine, other].find((known) => SECTION_NAMES.every((name) => sameItems(known[name], merged[name]))) ?? merged;
  }),
);

function sameItems(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

/**
 * Drops a new spec if an existing one has the same path and a kind that the new one matches. So a spec for one kind
 * hides a later spec for all kinds (kustomize: api/types/fieldspec.go).
 */
export function mergeFieldSpecs(mine: readonly FieldSpec[], added: readonly FieldSpec[]): readonly FieldSpec[] {
  const merged = [...mine];
  for (const spec of added) {
    const other = merged.find((known) => known.path === spec.path && hasGvk(known, spec));
    if (!other) merged.push(spec);
    else if (other.create !== spec.create) {
      fail({ kind: 'field-spec-conflict', at: spec.node.source ? spec.node : other.node, specs: [other, spec] });
    }
  }
  return merged.length === mine.length ? mine : merged;
}

export function mergeNameReferences(
  mine: readonly NameReference[],
  added: readonly NameReference[],
): readonly NameReference[] {
  const merged = [...mine];
  for (const reference of added) {
    const index = merged.findIndex((known) => sameGvk(known, reference));
    const known = merged[index];
    const fieldSpecs = known && mergeFieldSpecs(known.fieldSpecs, reference.fieldSpecs);
    if (!fieldSpecs) merged.push(reference);
    else if (fieldSpecs !== known.fieldSpecs) merged[index] = { ...known, fieldSpecs };
  }
  return merged;
}
