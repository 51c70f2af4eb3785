// Finds the `namePrefix`, `nameSuffix` or `namespace` that explains an edit which renames or moves many resources.
import type { Fix } from '../api.ts';
import { entryOf } from '../kustomize/decoding/shape.ts';
import type { Kustomization } from '../kustomize/kustomization/fields.ts';
import { idOf } from '../resource/identity.ts';
import { layersOf } from '../trace/steps.ts';
import type { Trace } from '../trace/trace.ts';
import { capitalised, code, listed } from '../words.ts';
import { addEntry, changesOf, type Edit, remove, replaceValue } from '../yaml/edit/index.ts';
import type { Goal } from './edited-output.ts';
import { withoutHash } from './hashes.ts';
import { nodesOf } from './mismatches.ts';

type Field = 'namePrefix' | 'nameSuffix' | 'namespace';

interface Setting {
  readonly kustomization: Kustomization;
  readonly field: Field;
  /** The empty string removes the field. */
  readonly value: string;
}

type Rename = readonly [printed: string, wanted: string];

/** A field is added only if this many resources change. For a single resource, a patch does as well. */
const FEWEST_FOR_A_NEW_FIELD = 2;

/** Candidates that may give the new names and namespaces. The caller checks each one by rebuilding. */
export function settingsFor(trace: Trace, { changed }: Goal): Fix[] {
  const printed = nodesOf(trace);
  const ids = [...changed].flatMap(([lineage, wanted]) => {
    const old = printed.get(lineage);
    return old && wanted ? { lineage, old: idOf(old), wanted: idOf(wanted) } : [];
  });
  const differs = ([before, after]: Rename): boolean => before !== after;
  const names = ids
    .map(
      ({ lineage, old, wanted }): Rename => [
        withoutHash(trace, lineage, old.name),
        withoutHash(trace, lineage, wanted.name),
      ],
    )
    .filter(differs);
  const namespaces = ids.map(({ old, wanted }): Rename => [old.namespace, wanted.namespace]).filter(differs);
  const moves = namespaceSettings(trace, namespaces);
  // Ignore a renamed Namespace resource: the `namespace` field renames it too.
  const renames = names.filter(([, wanted]) => !namespaces.some(([, namespace]) => namespace === wanted));
  const affixes = affixSettings(trace, renames);
  const choices = (affixes.length > 0 ? affixes : [[]]).map((some) => [...some, ...moves]);
  return choices.filter(({ length }) => length > 0).map((settings) => fixOf(settings, trace));
}

function namespaceSettings({ root }: Trace, renames: readonly Rename[]): Setting[] {
  const { kustomization } = root;
  if (!kustomization) return [];
  const [value, other] = new Set(renames.map(([, wanted]) => wanted));
  const isEnough = kustomization.namespace !== '' || renames.length >= FEWEST_FOR_A_NEW_FIELD;
  return value !== undefined && other === undefined && isEnough ? [{ kustomization, field: 'namespace', value }] : [];
}

/** Prefix and suffix changes to try: in the built kustomization, then in each layer below that already sets one. */
function affixSettings({ root }: Trace, renames: readonly Rename[]): Setting[][] {
  const kustomizations = new Set(layersOf(root).flatMap(({ kustomization }) => kustomization ?? []));
  return [...kustomizations].flatMap((kustomization) => {
    const { namePrefix, nameSuffix } = kustomization;
    const mayAdd = kustomization === root.kustomization && renames.length >= FEWEST_FOR_A_NEW_FIELD;
    const affixes = namePrefix || nameSuffix || mayAdd ? commonAffixes(renames, namePrefix, nameSuffix) : undefined;
    if (!affixes) return [];
    const settings: Setting[] = [
      { kustomization, field: 'namePrefix', value: affixes[0] },
      { kustomization, field: 'nameSuffix', value: affixes[1] },
    ];
    return [settings.filter(({ field, value }) => value !== kustomization[field])];
  });
}

/** The new prefix and suffix that give all these renames when they replace `prefix` and `suffix`, if any do. */
function commonAffixes(renames: readonly Rename[], prefix: string, suffix: string): [string, string] | undefined {
  const [printed = '', wanted = ''] = renames[0] ?? [];
  // Outer layers may have added prefixes and suffixes of their own.
  const start = printed.indexOf(prefix);
  const end = printed.lastIndexOf(suffix);
  const [head, tail] = [printed.slice(0, start), printed.slice(end + suffix.length)];
  const coreOf = (name: string): string =>
    name.slice(head.length + prefix.length, name.length - tail.length - suffix.length);
  const core = start >= 0 && end >= 0 ? coreOf(printed) : '';
  for (let at = core ? wanted.indexOf(core, head.length) : -1; at >= 0; at = wanted.indexOf(core, at + 1)) {
    const [before, after] = [
      wanted.slice(head.length, at),
      wanted.slice(at + core.length, wanted.length - tail.length),
    ];
    if (renames.every(([old, name]) => name === head + before + coreOf(old) + after + tail)) return [before, after];
  }
  return undefined;
}

function fixOf(settings: readonly Setting[], { deployment }: Trace): Fix {
  // Flux has the three fields too, and one that is written in its object goes by its name there.
  const keyOf = ({ kustomization, field }: Setting): string => {
    const { source } = entryOf(kustomization, field)?.[1] ?? kustomization.node;
    const isInFlux = deployment?.tool === 'flux' && source?.file === deployment.object.source?.file;
    return isInFlux && field === 'namespace' ? 'targetNamespace' : field;
  };
  const edits = settings.map((setting): Edit => {
    const { kustomization, field, value } = setting;
    const [key, written] = entryOf(kustomization, field) ?? [];
    if (!key || !written) return addEntry(kustomization.node, keyOf(setting), value);
    return value === '' ? remove(key) : replaceValue(written, value);
  });
  const parts = settings.map((setting) =>
    setting.value ? `set ${code(keyOf(setting))} to ${code(setting.value)}` : `remove ${code(keyOf(setting))}`,
  );
  return { title: capitalised(listed(parts)), changes: changesOf(edits) };
}
