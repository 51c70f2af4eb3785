// A strategic merge patch with no `target` whose name several resources have had.

import type { FailureOf } from '../../../failure.ts';
import { idOf, nameOf } from '../../../resource/identity.ts';
import { candidate } from '../../candidate.ts';
import type { Entry } from '../../entry.ts';
import { containerPatch, twice } from '../../examples.ts';
import { error, type FailureRules } from '../../finding.ts';
import { setOrRemove } from '../../shared/edits.ts';
import { pointingAt } from '../../shared/spans.ts';
import { placedName } from '../../shared/wording.ts';

export const SMP_SEVERAL_MATCHES: readonly Entry[] = [
  {
    code: 'smp-several-matches',
    title: 'A patch names several resources',
    explanation:
      'Copies of one base keep their first name as well as their new one, so a patch for that name fits them all. Use the current name, or add a `target` to patch every copy.',
    messages: { kustomize: ['multiple matches for Id …; failed to find unique target for patch'] },
    example: () => twice('patches:\n- path: patch.yaml\n', { 'patch.yaml': containerPatch('image: shop/api:2.0.0\n') }),
  },
];

export const SEVERAL_MATCHES_FAILURES: FailureRules<FailureOf<'smp-several-matches'>> = {
  'smp-several-matches': ({ at, document, matches }) =>
    error('smp-several-matches', {
      message: `${matches.length} resources have been called ${nameOf(document)}`,
      at,
      label: 'matches several',
      why: 'A patch finds a resource by any name that it has had, and with no `target` it must find exactly one.',
      related: pointingAt(
        matches.map(({ node }) => node),
        'has had that name',
      ),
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
};
