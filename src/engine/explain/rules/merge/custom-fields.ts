// A custom resource has no schema to check a patch against, but its own fields show where things belong.

import { nameOf } from '../../../resource/identity.ts';
import { builtinKind } from '../../../resource/kind-schema.ts';
import { code } from '../../../words.ts';
import { renameKey, wrapUnder } from '../../../yaml/edit/index.ts';
import { entriesOf, get, type Node } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import { nearMatches } from '../../shared/near.ts';
import { dotted, keysOf } from '../../shared/wording.ts';
import type { Explanation, Fault, Merge } from './fault.ts';
import type { MapSpot } from './patch-walk.ts';

const DEEPEST = 4;

/** Names that mean one place in a resource. Others, such as `resources` or `image`, rightly stand at many depths. */
const STRUCTURAL = /^(?:template|containers|initContainers|volumes)$/;

export function strayCustomFields({ patch, before, path, copied }: MapSpot, merge: Merge): Fault[] {
  if (before?.kind !== 'map' || copied || path[0] === 'metadata' || builtinKind(merge.resource.node)) return [];
  // Below this depth the keys are often the user's own, such as a chart's values.
  if (path.length > 1) return [];
  return entriesOf(patch).flatMap(([key, value]): Fault[] => {
    if (get(before, key.text) || key.text.startsWith('$') || key.text === 'status') return [];
    const home = path.length === 0 || STRUCTURAL.test(key.text) ? mapsHolding(key.text, before, DEEPEST)[0] : undefined;
    const meant = keysOf(before).find((other) => !get(patch, other) && isSlipFor(key.text, other));
    if (!home && !meant) return [];
    const explain = (): Explanation => ({
      severity: 'warning',
      message: `This adds a new ${code(key.text)} to ${nameOf(merge.resource.node)}, which has ${code(dotted([...path, ...(home ? [...home, key.text] : [meant as string])]))}`,
      label: 'a new field',
      why: 'A patch adds any field that it is given. A server drops one that the definition of the custom resource does not have.',
      candidates() {
        if (!home) return [candidate(`Rename it to ${code(meant as string)}`, renameKey(key, meant as string))];
        const [first = '', ...rest] = [...home, key.text];
        const title = `Move it to ${code(dotted([...path, first, ...rest]))}`;
        return get(patch, first) ? [] : [candidate(title, renameKey(key, first), wrapUnder(value, rest))];
      },
    });
    return [{ code: 'field-misplaced', at: key, explain }];
  });
}

/** The same letters, in another order or case. Fields that differ by a letter, such as `host` and `hosts`, may both exist. */
function isSlipFor(written: string, field: string): boolean {
  const letters = (word: string): string => [...word.toLowerCase()].sort().join('');
  return letters(written) === letters(field) && nearMatches(written, [field]).length > 0;
}

/** The paths from here to the maps that have this key. */
function mapsHolding(key: string, node: Node, depth: number): string[][] {
  if (depth === 0) return [];
  return entriesOf(node).flatMap(([{ text }, value]) => {
    if (text === 'status') return [];
    return get(value, key) ? [[text]] : mapsHolding(key, value, depth - 1).map((rest) => [text, ...rest]);
  });
}
