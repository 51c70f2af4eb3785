// Entries of `patches` that are the patch or its file name, with no `patch:` or `path:` before it.

import { entriesOf, isNull, itemsOf, type Node, type Scalar, type Span } from '../../../yaml/node.ts';
import { building, containerPatch, type Entry } from '../../entry.ts';
import { candidate, error, type Finding } from '../../finding.ts';
import { patchFieldFor } from '../../repair/short-forms.ts';
import { replaceValue, wrapUnder } from '../../shared/edits.ts';
import { writtenText } from '../../shared/spans.ts';
import { code } from '../../shared/wording.ts';

export const PATCHES_ENTRY_STRING: Entry = {
  code: 'patches-entry-string',
  title: 'A patches entry is a bare string',
  explanation:
    'Unlike `patchesStrategicMerge`, `patches` takes maps. Put `path:` before a file name, and `patch:` before an inline patch.',
  messages: {
    kustomize: ['cannot unmarshal string into Go struct field Kustomization.patches of type types.Patch'],
  },
  example: () => building('patches:\n- patch.yaml\n', { 'patch.yaml': containerPatch('image: shop/api:2.0.0\n') }),
};

export const PATCH_ENTRY_RULE =
  'Each entry of `patches` is a map: `path:` names a file, `patch:` holds the text, and `target:` may stand beside either.';

export function patchEntries(kustomization: Node): [field: string, items: readonly Node[]][] {
  const lists = entriesOf(kustomization).filter(([{ text }]) => /^patches(?:Json6902)?$/i.test(text));
  return lists.map(([{ text }, list]) => [text, itemsOf(list)]);
}

export function stringEntries(field: string, items: readonly Node[]): Finding[] {
  const all = items.filter(isString);
  const [first, ...others] = all;
  if (!first) return [];
  const keys = [...new Set(all.map(({ text }) => code(`${patchFieldFor(text)}:`)))].join(' or ');
  const firstLine = (entry: Scalar): Span => ({ ...entry, end: entry.start + writtenText(entry).search(/\r?\n|$/) });
  const edits = all.map((entry) =>
    /^path:\S/.test(entry.text)
      ? replaceValue(entry, { path: entry.text.slice('path:'.length) })
      : wrapUnder(entry, [patchFieldFor(entry.text)]),
  );
  return error('patches-entry-string', {
    message: `${others.length > 0 ? `${all.length} entries` : 'This entry'} of ${code(field)} ${others.length > 0 ? 'need' : 'needs'} ${keys} in front`,
    at: firstLine(first),

    label: 'a string, where a map belongs',
    why: PATCH_ENTRY_RULE,
    related: others.slice(0, 4).map((entry) => ({ at: firstLine(entry), label: 'also a string' })),
    notes: 'The older `patchesStrategicMerge` takes bare strings, so renaming that field is not enough.',
    candidates: () => candidate(`Put ${keys} before ${others.length > 0 ? 'each entry' : 'it'}`, edits),
  });
}

export function isString(entry: Node): entry is Scalar {
  return entry.kind === 'scalar' && !isNull(entry);
}
