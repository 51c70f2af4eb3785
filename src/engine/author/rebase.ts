// A patch runs before transformers such as `namePrefix`, so it sees an earlier version of the resource than the output
// shows. This file applies an edit of the output to that earlier version.

import { matchItems } from '../derive/match-items.ts';
import { mapOf } from '../derive/merge-patch.ts';
import { sameValue } from '../yaml/equal.ts';
import { retyped } from '../yaml/json-scalar.ts';
import { entriesOf, get, listNode, type MapNode, type Node, withField, withoutField } from '../yaml/node.ts';

/** Maps a resource's printed name to the name that it has when the patch runs. */
export type EarlierNames = ReadonlyMap<string, string>;

/** Applies to `early` the edit that turned `printed` into `wanted`. All three are in JSON form. */
export function rebase(early: Node | undefined, printed: Node | undefined, wanted: Node, names: EarlierNames): Node {
  if (printed?.kind === 'map' && wanted.kind === 'map') {
    return rebaseMap(early?.kind === 'map' ? early : mapOf([]), printed, wanted, names);
  }
  if (early?.kind === 'list' && printed?.kind === 'list' && wanted.kind === 'list') {
    const earlyPositions = matchItems(early.items, printed.items);
    const items = matchItems(printed.items, wanted.items).flatMap((from, to) => {
      const [source, old, item] = [
        early.items[earlyPositions[from] ?? -1],
        printed.items[from],
        wanted.items[to] as Node,
      ];
      if (sameValue(old, item)) return source ?? [];
      return rebase(source, source && old, item, names);
    });
    return listNode(items, early);
  }
  if (wanted.kind === 'map') return rebaseMap(mapOf([]), mapOf([]), wanted, names);
  if (wanted.kind === 'list') {
    return listNode(
      wanted.items.map((item) => rebase(undefined, undefined, item, names)),
      wanted,
    );
  }
  const hasText = early?.kind === 'scalar' && printed?.kind === 'scalar' && wanted.tag === 'str';
  const text = hasText ? rebaseText(early.text, printed.text, wanted.text) : undefined;
  return text === undefined ? wanted : retyped(wanted, text, 'str');
}

function rebaseMap(early: MapNode, printed: MapNode, wanted: MapNode, names: EarlierNames): MapNode {
  let map = printed.keys.reduce((kept, { text }) => (get(wanted, text) ? kept : withoutField(kept, text)), early);
  for (const [key, value] of entriesOf(wanted)) {
    const old = get(printed, key.text);
    if (sameValue(old, value)) continue;
    // Write a reference with the resource's earlier name, so that kustomize still adds the prefix and hash to it.
    const name = value.kind === 'scalar' && /name$/i.test(key.text) ? names.get(value.text) : undefined;
    const rebased = rebase(get(early, key.text), old, value, names);
    map = withField(map, key, name && rebased.kind === 'scalar' ? retyped(rebased, name, 'str') : rebased);
  }
  return map;
}

/**
 * Strips from `wanted` the text that later steps put around `early`. For example, if `api` is printed as `dev-api`, the
 * wanted `dev-web` gives `web`. Returns undefined if `wanted` does not keep that text.
 */
export function rebaseText(early: string, printed: string, wanted: string): string | undefined {
  if (early === '') return undefined;
  for (let start = printed.indexOf(early); start >= 0; start = printed.indexOf(early, start + 1)) {
    const suffix = printed.slice(start + early.length);
    const rest = wanted.slice(start);
    if (wanted.startsWith(printed.slice(0, start)) && rest.endsWith(suffix)) {
      return rest.slice(0, rest.length - suffix.length);
    }
  }
  return undefined;
}
