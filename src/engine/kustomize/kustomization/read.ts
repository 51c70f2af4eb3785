import { fail, within } from '../../failure.ts';
import { memoize } from '../../memoize.ts';
import { isNull, type Node, type Source, type Span } from '../../yaml/node.ts';
import { readYamlAsJson } from '../../yaml/read-json.ts';
import { decode } from '../decoding/decode.ts';
import { entryOf, spanOf } from '../decoding/shape.ts';
import { KUSTOMIZATION_FILES } from '../files/file-names.ts';
import type { Loader } from '../files/loader.ts';
import { KUSTOMIZATION, type Kustomization } from './fields.ts';

type Field = Exclude<keyof Kustomization, 'node'>;

/** Each deprecated field with its replacement, in the order of kustomize's warnings. */
export const DEPRECATED_FIELDS: readonly (readonly [Field, Field])[] = [
  ['bases', 'resources'],
  ['commonLabels', 'labels'],
  ['imageTags', 'images'],
  ['patchesJson6902', 'patches'],
  ['patchesStrategicMerge', 'patches'],
  ['vars', 'replacements'],
];

/** The name of the folder's one kustomization file. `at` is the entry that lists the folder. */
export function findKustomization(loader: Loader, at: Span): string {
  const names = KUSTOMIZATION_FILES.filter((name) => typeof loader.probe(name) === 'object');
  const folder = { at, dir: loader.dir, shownDir: loader.absoluteDir };
  if (names.length > 1) {
    fail({
      kind: 'kustomization-ambiguous',
      ...folder,
      files: names.map((name) => loader.tree.resolve(loader.dir, name)),
    });
  }
  return names[0] ?? fail({ kind: 'kustomization-missing', ...folder });
}

export const readKustomization: (source: Source) => Kustomization = memoize((source: Source) =>
  decodeKustomization(within(INVALID, () => readYamlAsJson(source))),
);

const INVALID = 'invalid Kustomization';

/** Decodes a kustomization from JSON form. */
export const decodeKustomization: (node: Node) => Kustomization = memoize((node: Node) =>
  within(INVALID, () => decode(KUSTOMIZATION, node, 'strict')),
);

export function deprecationWarnings(kustomization: Kustomization): string[] {
  return DEPRECATED_FIELDS.filter(([field]) => isWritten(kustomization, field)).map(([field, successor]) => {
    const advice = `${field === 'vars' ? '[EXPERIMENTAL] ' : ''}Run 'kustomize edit fix' to update your Kustomization automatically.`;
    return `# Warning: '${field}' is deprecated. Please use '${successor}' instead. ${advice}`;
  });
}

function isWritten(kustomization: Kustomization, field: Field): boolean {
  const entry = entryOf(kustomization, field);
  return entry !== undefined && !isNull(entry[1]);
}

export function checkKustomization(kustomization: Kustomization, whole: Span, loader: Loader): void {
  if (!hasContent(kustomization)) fail({ kind: 'kustomization-empty', at: whole });
  const givenKind = kustomization.kind || 'Kustomization';
  const badKind = givenKind !== 'Kustomization' && givenKind !== 'Component';
  const version = `kustomize.config.k8s.io/${givenKind === 'Component' ? 'v1alpha1' : 'v1beta1'}`;
  const wantedVersion = [version, ''].includes(kustomization.apiVersion) ? undefined : version;
  if (!badKind && !wantedVersion) return;
  const at = spanOf(kustomization, badKind ? 'kind' : 'apiVersion');
  fail({ kind: 'kustomization-wrong-type', at, shownDir: loader.absoluteDir, givenKind, badKind, wantedVersion });
}

/**
 * kustomize moves these into their replacements before it checks for an empty kustomization, so `bases: []` counts as
 * nothing. In any other field, an empty list or map counts as content (kustomize: api/types/kustomization.go).
 */
const FOLDED_FIELDS = ['bases', 'imageTags', 'helmChartInflationGenerator'];

function hasContent(kustomization: Kustomization): boolean {
  return Object.entries(kustomization).some(([field, value]) => {
    if (field === 'node' || field === 'kind' || field === 'apiVersion') return false;
    if (!Array.isArray(value)) return Boolean(value);
    return value.length > 0 || (!FOLDED_FIELDS.includes(field) && isWritten(kustomization, field as Field));
  });
}
