// A strategic merge patch with no `target` whose name several resources have had.

import { idOf } from '../../../resource/identity.ts';
import { containerPatch, type Entry, twice } from '../../entry.ts';
import { candidate, failures } from '../../finding.ts';
import { setOrRemove } from '../../shared/edits.ts';
import { pointingAt } from '../../shared/spans.ts';
import { nameOf, placedName } from '../../shared/wording.ts';

export const SMP_SEVERAL_MATCHES: Entry = {
  code: 'smp-several-matches',
  title: 'A patch names several resources',
  explanation:
    'Copies of one base keep their first name as well as their new one, so a patch for that name fits them all. Use the current name, or add a `target` to patch every copy.',
  messages: { kustomize: ['multiple matches for Id …; failed to find unique target for patch'] },
  example: () => twice('patches:\n- path: patch.yaml\n', { 'patch.yaml': containerPatch('image: shop/api:2.0.0\n') }),
};

export const SEVERAL_MATCHES_FAILURES = failures('smp-several-matches', {
  'smp-several-matches': ({ document, matches }) => ({
    message: `${matches.length} resources have been called ${nameOf(document)}`,
    label: 'matches several',
    why: 'A patch finds a resource by any name that it has had, and with no `target` it must find exactly one.',
    related: pointingAt(matches, 'has had that name'),
    candidates: () =>
      matches.slice(0, 3).map(({ node }) => {
        const { name, namespace } = idOf(node);
        const edits = [
          setOrRemove(document, ['metadata', 'name'], name),
          setOrRemove(document, ['metadata', 'namespace'], namespace),
        ];
        return candidate(`Patch only ${placedName(node)}`, ...edits);
      }),
  }),
});
