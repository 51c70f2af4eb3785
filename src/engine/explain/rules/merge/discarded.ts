// Parts of a patch that are read without complaint, and then have no effect or another one.

import { fingerprintOf } from '../../../derive/match-items.ts';
import { pointerTo } from '../../../patch/pointer.ts';
import { nameOf } from '../../../resource/identity.ts';
import { code, listed } from '../../../words.ts';
import { addEntry, insertItem, remove } from '../../../yaml/edit/index.ts';
import { entriesOf, get, getKey, isNull, textOf } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import type { Candidate } from '../../finding.ts';
import { keysOf } from '../../shared/wording.ts';
import type { Explanation, Fault, FaultContext, Merge } from './fault.ts';
import { withOperations } from './keep-items.ts';
import { itemName } from './pairing.ts';
import { directiveOf, IDENTITY, isList, type MapSpot } from './patch-walk.ts';

const CODE = 'patch-change-discarded';

/** A patch with a `target`, or under `patchesStrategicMerge`, has its labels and annotations made strings first. */
export function nullKept({ path, patch, after, key: owner }: MapSpot, merge: Merge): Fault[] {
  if (path.length !== 2 || path[0] !== 'metadata' || !owner || merge.tool !== 'kustomize') return [];
  return entriesOf(patch).flatMap(([key, value]) => {
    const result = get(after, key.text);
    if (!isNull(value) || !textOf(value) || !result || isNull(result)) return [];
    const removal = { op: 'remove', path: pointerTo([...path, key.text]) };
    const explain = (context: FaultContext): Explanation => ({
      severity: 'warning',
      message: `${code(key.text)} of ${nameOf(merge.resource.node)} is set to the text ${code(textOf(result))} instead of being deleted`,
      label: 'becomes a string',
      why: 'Under `patchesStrategicMerge`, or with a `target`, kustomize turns the labels and annotations of a patch into strings before it merges.',
      candidates: () => withOperations('Remove it with a JSON patch', [removal], context, [remove(key)]),
    });
    return { code: CODE, at: value, explain };
  });
}

export function replaceIgnored(map: MapSpot, merge: Merge): Fault[] {
  const { patch, parent, before, after } = map;
  const key = getKey(patch, '$patch');
  if (!key || directiveOf(patch) !== 'replace' || map.copied || merge.type === 'merge') return [];
  const fault = (explanation: Omit<Explanation, 'severity'>, faultCode: Fault['code'] = CODE): Fault[] => [
    { code: faultCode, at: key, explain: () => ({ severity: 'warning', ...explanation }) },
  ];
  const resource = nameOf(merge.resource.node);
  const fieldByField = (): Candidate => {
    const dropped = keysOf(before).filter((name) => !get(patch, name) && (parent || !IDENTITY.includes(name)));
    const maps = entriesOf(patch).flatMap(([{ text }, value]) =>
      value.kind === 'map' && get(before, text) && text !== 'metadata'
        ? addEntry(value, '$patch', 'replace', value.keys[0]?.text)
        : [],
    );
    const lists = entriesOf(patch).flatMap(([{ text }, value]) =>
      value.kind === 'list' && get(before, text) && map.field?.field(text)?.strategies.includes('merge')
        ? insertItem(value, value.items.length, { $patch: 'replace' })
        : [],
    );
    return candidate(
      'Replace it field by field',
      remove(key),
      dropped.map((name) => addEntry(patch, name, null)),
      maps,
      lists,
    );
  };
  if (isList(parent) && patch.keys.length === 1) return [];
  if (isList(parent) && merge.tool === 'kubectl') {
    const explanation = {
      message: `This replaces all of ${code(parent.key.text)} in ${resource}, and drops ${itemName(patch)} too`,
      label: 'is about the whole list',
      why: 'To kubectl, an item with `$patch: replace` only says that the list is replaced by the other items of the patch.',
      candidates: () => [fieldByField()],
    };
    return fault(explanation, 'directive-misplaced');
  }
  if (merge.tool === 'kubectl') {
    if (after || !parent?.after) return [];
    return fault({
      message: `${code(String(map.path.at(-1)))} is not added to ${resource}`,
      label: 'has nothing to replace',
      why: 'Where the resource has nothing to merge with, kubectl drops any map that holds a `$patch`.',
      candidates: () => [candidate('Remove the directive', remove(key))],
    });
  }
  if (!before || (parent && (!isList(parent) || fingerprintOf(after ?? patch) === fingerprintOf(patch)))) return [];
  const stays = keysOf(before).filter((name) => !get(patch, name));
  return fault({
    message: parent ? `${itemName(patch)} of ${resource} is not replaced` : `This patch does not replace ${resource}`,
    label: 'has no effect here',
    why: `kustomize carries out \`$patch: replace\` on a map or a whole list, but not on ${parent ? 'one item of a list' : 'a whole resource'}. There it leaves the old one as it was.`,
    notes: stays.length > 0 ? [`Still there: ${listed(stays.map(code))}.`] : [],
    candidates: () => [fieldByField()],
  });
}
