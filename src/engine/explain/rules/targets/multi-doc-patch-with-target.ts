// Several strategic merge patches in an entry that has a `target`.

import { entriesOf, getKey, type ListNode } from '../../../yaml/node.ts';
import { containerPatch, type Entry, jsonPatch } from '../../entry.ts';
import { type Candidate, candidate, failures } from '../../finding.ts';
import { asWritten, insertItem, listingOf, remove, renderYaml, replaceValue } from '../../shared/edits.ts';
import { pointingAt } from '../../shared/spans.ts';
import { failedStep } from '../../shared/steps.ts';

export const MULTI_DOC_PATCH_WITH_TARGET: Entry = {
  code: 'multi-doc-patch-with-target',
  title: 'Several patches share one target',
  explanation:
    'An entry with a `target` takes one document. Drop the target so that each patch names its own resource, or split the file.',
  messages: { kustomize: ['Multiple Strategic-Merge Patches in one `patches` entry is not allowed'] },
  example: () => jsonPatch(`${containerPatch('image: shop/api:2.0.0\n')}---\n${containerPatch('tty: true\n')}`),
};

export const MULTI_DOC_FAILURES = failures('multi-doc-patch-with-target', {
  'multi-doc-patch-with-target': ({ at, entry, documents }, trace) => ({
    message: `This entry has a \`target\`, but holds ${documents.length} patches`,
    at: getKey(entry, 'target') ?? at,
    label: 'allowed only with one patch',
    why: 'With no `target`, each patch finds its own resource by kind and name. With one, the entry may hold only one patch.',
    related: pointingAt(documents, 'is patched here'),
    candidates() {
      const listing = listingOf(trace, entry);
      const beside = entriesOf(entry).filter(([{ text }]) => text !== 'path' && text !== 'patch');
      const [first, ...others] = documents.map(
        (document) =>
          new Map([
            ...beside.map(([key, value]) => [key.text, asWritten(value)] as const),
            ['patch', renderYaml(asWritten(document)).trimEnd()],
          ]),
      );
      const splitting = (list: ListNode): Candidate =>
        candidate(
          'Give each patch an entry of its own, with this `target`',
          replaceValue(entry, first),
          others.map((value) => insertItem(list, list.items.indexOf(entry) + 1, value)),
        );
      return [
        {
          ...candidate('Drop the `target`', remove(getKey(entry, 'target') ?? entry)),
          // Patches with placeholder names cannot do without it.
          accepts: (fixed) => failedStep(fixed.trace)?.step.patch?.entry?.start !== entry.start,
        },
        listing && splitting(listing.list),
      ];
    },
  }),
});
