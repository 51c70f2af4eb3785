// A reference to a name that several resources have had.

import type { FailureOf } from '../../../failure.ts';
import { idOf, nameOf } from '../../../resource/identity.ts';
import { listed } from '../../../words.ts';
import { replaceValue } from '../../../yaml/edit/index.ts';
import { siteOf } from '../../../yaml/edit/written.ts';
import { get } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import type { Entry } from '../../entry.ts';
import { building } from '../../examples.ts';
import { error, type FailureRules } from '../../finding.ts';
import { setOrRemove } from '../../shared/edits.ts';
import { pointingAt } from '../../shared/spans.ts';
import { placedName } from '../../shared/wording.ts';

export const NAME_REFERENCE_AMBIGUOUS: readonly Entry[] = [
  {
    code: 'name-reference-ambiguous',
    title: 'A reference could mean several resources',
    explanation:
      'Several resources began with this name, and kustomize cannot tell which is meant. Refer to one by its current name.',
    messages: {
      kustomize: [
        'updating name reference in …found multiple possible referrals',
        'Too many possible referral targets to referrer',
      ],
    },
    example: () =>
      building(
        `configMapGenerator:\n${['blue', 'green'].map((colour) => `- {name: settings, namespace: ${colour}, literals: [colour=${colour}]}\n`).join('')}`,
        {
          'app.yaml':
            'apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata:\n  name: reader\nrules:\n- {apiGroups: [""], resources: [configmaps], resourceNames: [settings], verbs: [get]}\n',
        },
      ),
  },
];

export const AMBIGUOUS_REFERENCE_FAILURES: FailureRules<FailureOf<'reference-ambiguous'>> = {
  'reference-ambiguous': ({ at, resource, candidates }) =>
    error('name-reference-ambiguous', {
      message: `This reference in ${nameOf(resource)} could mean ${listed(candidates.map(placedName))}`,
      at,
      label: 'several have had this name',
      why: 'kustomize updates a reference when its resource is renamed. Here several began with that name, and it cannot tell which is meant.',
      related: pointingAt(candidates, 'is one'),
      candidates() {
        const site = siteOf(at);
        const reference = site?.parent?.node;
        if (!site || !reference) return [];
        return candidates.slice(0, 3).map((one) => {
          const { name, namespace } = idOf(one);
          const placing = namespace && get(reference, 'kind') ? setOrRemove(reference, ['namespace'], namespace) : [];
          return candidate(`Refer to ${placedName(one)}`, placing.length > 0 ? placing : replaceValue(site.node, name));
        });
      },
    }),
};
