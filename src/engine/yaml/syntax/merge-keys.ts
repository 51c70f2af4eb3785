import { fail } from '../../failure.ts';
import { entriesOf, type MapNode, mapNode, type Node, type Scalar, type Span } from '../node.ts';
import type { YamlVersion } from '../resolve.ts';

type Entry = [Scalar, Node];

export const NOT_A_MAP = 'map merge requires map or sequence of maps as the value';

/** Replaces `<<` by the entries that it stands for. */
export function expandMergeKeys(map: MapNode, version: YamlVersion): MapNode {
  const entries = version === '1.1' ? mergeInPlace(entriesOf(map)) : mergeBeneath(entriesOf(map));
  return mapNode(
    entries.map(([key]) => key),
    entries.map(([, value]) => value),
    map,
    map.flow,
  );
}

/** go-yaml v2 sets keys in the order written, so `<<` overrides the keys above it. */
function mergeInPlace(entries: Entry[]): Entry[] {
  const merged = entries.flatMap(([key, value]): Entry[] =>
    key.tag === 'merge' ? mergedMaps(key, value, () => `yaml: ${NOT_A_MAP}`).flatMap(entriesOf) : [[key, value]],
  );
  // Drop overridden entries now, or a chain of maps that merge each other would grow exponentially.
  const identity = (key: Scalar): unknown => key.collection ?? `${key.tag} ${key.text}`;
  return [...new Map(merged.map((entry) => [identity(entry[0]), entry])).values()];
}

/**
 * In kyaml a map's own keys override merged ones, whether they are above or below `<<`
 * (kustomize: kyaml/yaml/rnode.go).
 */
function mergeBeneath(entries: Entry[]): Entry[] {
  // kyaml also drops a quoted `"<<"`, although it does not merge its value.
  const own = entries.filter(([key]) => key.text !== '<<');
  const [merge, second] = entries.filter(([key]) => key.tag === 'merge');
  if (second) invalid(second[0], 'duplicate merge key');
  const inherited = new Map<string, Entry>();
  if (merge) {
    const maps = mergedMaps(...merge, (node) => kyamlProblem(node, merge[0]));
    for (const entry of maps.flatMap(entriesOf)) inherited.set(entry[0].text, entry);
  }
  for (const [key] of own) inherited.delete(key.text);
  // kyaml sets each key again. It cannot find a key that is `null`, so it adds that one a second time.
  return [...own, ...inherited.values(), ...own.filter(([key]) => key.tag === 'null' && key.text !== '')];
}

/** The maps that a `<<` names, lowest priority first. */
function mergedMaps(key: Scalar, value: Node, problemWith: (node: Node) => string): Node[] {
  // A list that starts before its key came from an alias. That is an error: an alias after `<<` must be a map.
  const maps = value.kind === 'list' && value.start > key.start ? value.items : [value];
  for (const map of maps) if (map.kind !== 'map') invalid(key, problemWith(map));
  return maps.toReversed();
}

function kyamlProblem(node: Node, key: Scalar): string {
  if (node.start < key.start) return 'invalid map merge: received alias for a non-map value';
  return node.kind === 'list' ? 'invalid map merge: received a nested sequence' : NOT_A_MAP;
}

function invalid(at: Span, problem: string): never {
  fail({ kind: 'invalid-merge-key', at, problem });
}
