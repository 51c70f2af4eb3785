// A `$patch: delete` on an item that the list does not have.

import { get, textOf } from '../../../yaml/node.ts';
import { containerPatch, type Entry, mergePatch } from '../../entry.ts';
import { candidate, type Finding, warning } from '../../finding.ts';
import { remove, replaceValue } from '../../shared/edits.ts';
import { nearMatches } from '../../shared/near.ts';
import { code, noteOn } from '../../shared/wording.ts';
import { changesNothing, directiveOf, itemsBy, type ListSpot } from './helpers/spots.ts';

export const DELETE_MATCHES_NOTHING: Entry = {
  code: 'delete-matches-nothing',
  title: 'A deletion finds no item',
  explanation:
    '`$patch: delete` on an item that is not in the list does nothing, and says nothing. Compare its merge key with the resource.',
  example: () => mergePatch(containerPatch('env:\n- name: MODES\n  $patch: delete\n')),
};

export function idleDeletes({ items, keys: [key = ''], before, name, merge }: ListSpot): Finding[] {
  return items.flatMap((item) => {
    const value = get(item.patch, key);
    if (!key || !value || item.before || directiveOf(item.patch) !== 'delete') return [];
    const [present, written] = [itemsBy(before, key), code(textOf(value))];
    const near = nearMatches(textOf(value), present.keys());
    return warning('delete-matches-nothing', {
      needsEveryTarget: true,
      // It is a warning if the name is a near miss, or if the patch does nothing else.
      isNote: !near[0] && !(present.size > 0 && changesNothing(merge)),
      message: `${merge.name} has no ${written} in ${name} to delete`,
      at: value,
      label: 'matches no item',
      why: `\`$patch: delete\` removes the item with the same ${code(key)}, and does nothing where there is none.`,
      notes: noteOn(`${name} has`, [...present.keys()].map(code)),
      candidates: () => [
        near.map((text) =>
          candidate(
            `Delete ${code(text)} instead of ${written}`,
            replaceValue(value, get(present.get(text)?.[0], key)),
          ),
        ),
        items.length > 1 && candidate(`Remove the deletion of ${written} from the patch`, remove(item.patch)),
      ],
    });
  });
}
