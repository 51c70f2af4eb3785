// Values that merge in another way than they look: an empty one clears nothing, and a text is replaced whole.
import { attempt, Stop } from '../../../failure.ts';
import { idOf, nameOf } from '../../../resource/identity.ts';
import { code, counted, listed } from '../../../words.ts';
import { replaceValue } from '../../../yaml/edit/index.ts';
import { sameValue } from '../../../yaml/equal.ts';
import { childrenOf, entriesOf, get, getKey, type Scalar, textOf } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import { PLACEHOLDER } from '../../repair/mismatches.ts';
import { overlaySettings } from '../../shared/overlay-settings.ts';
import type { Explanation, Fault, FaultContext, Merge } from './fault.ts';
import { isList, type MapSpot, type Spot } from './patch-walk.ts';

export function emptyIgnored(spot: Spot, merge: Merge): Fault[] {
  const { patch, key, before, after, parent } = spot;
  const isFilled = before && after && childrenOf(before).length > 0 && childrenOf(after).length > 0;
  if (!key || isList(parent) || childrenOf(patch).length > 0 || !isFilled) return [];
  const empty = isList(spot) ? '[]' : '{}';
  const isAllItDoes = sameValue(merge.resource.node, merge.after);
  // Generated manifests are full of `{}`, and people copy them into patches.
  if (!isList(spot) && !isAllItDoes && spot.path.length < 3) return [];
  const explain = (): Explanation => ({
    severity: isList(spot) || isAllItDoes ? 'warning' : 'note',
    message: `${code(`${key.text}: ${empty}`)} leaves ${code(key.text)} of ${nameOf(merge.resource.node)} as it was`,
    label: 'changes nothing',
    why: `This ${patch.kind} is merged, and an empty one has nothing to merge in. To clear it, set it to \`null\`.`,
    candidates: () => [candidate(`Delete ${code(key.text)}, by setting it to \`null\``, replaceValue(patch, null))],
  });
  return [{ code: 'patch-change-discarded', at: key, explain }];
}

export function textReplaced({ patch, before }: MapSpot, merge: Merge): Fault[] {
  return entriesOf(patch).flatMap(([key, value]) => {
    const old = textOf(get(before, key.text));
    if (!textOf(value) || !old.trimEnd().includes('\n')) return [];
    const overlay = attempt(() => overlaySettings(key.text, old, textOf(value)));
    if (overlay instanceof Stop || !overlay.isPartial) return [];
    const { lost, merged } = overlay;
    // A new version of the file would be about as long as the old one.
    const isFragment = textOf(value).length * 3 < old.length * 2;
    const explain = ({ merges }: FaultContext): Explanation => ({
      severity: isFragment ? 'warning' : 'note',
      message: `This patch replaces the text of ${code(key.text)} in ${nameOf(merge.resource.node)}, dropping ${counted(lost.length, 'setting')}`,
      label: 'replaces the whole text',
      why: 'To a merge, a file inside a resource is one string, so the settings in it are not merged.',
      related: [{ at: getKey(before, key.text) as Scalar, label: 'the old text' }],
      notes: idOf(merge.after).kind === 'Secret' ? [] : [`Lost: ${listed(lost.map(code))}.`],
      candidates: () =>
        merges.length === 1 ? [candidate('Repeat the lost settings in the patch', replaceValue(value, merged()))] : [],
    });
    return { code: 'text-replaced', at: key, explain };
  });
}

export function unencodedSecret({ patch, path }: MapSpot, merge: Merge): Fault[] {
  if (path.join() !== 'data' || idOf(merge.after).kind !== 'Secret' || idOf(merge.after).group) return [];
  return entriesOf(patch).flatMap(([key, value]): Fault[] => {
    const text = textOf(value);
    const packed = text.replace(/[\r\n]/g, '');
    const isBase64 = /^[A-Za-z\d+/]*={0,2}$/.test(packed) && packed.length % 4 === 0;
    if (value.kind !== 'scalar' || value.tag !== 'str' || isBase64) return [];
    if (key.text.startsWith('$') || PLACEHOLDER.test(text)) return [];
    const explain = (): Explanation => ({
      severity: 'warning',
      message: `${code(key.text)} of ${nameOf(merge.resource.node)} is not base64`,
      label: 'plain text',
      why: 'The values in the `data` of a Secret are base64, and a server refuses any other. Plain text goes under `stringData`.',
      candidates() {
        const bytes = Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte));
        return [candidate('Encode it', replaceValue(value, btoa(bytes.join(''))))];
      },
    });
    return [{ code: 'field-wrong-type', at: key, explain }];
  });
}
