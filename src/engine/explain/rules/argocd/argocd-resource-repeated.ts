import { groupBy } from '../../../group.ts';
import { idOf } from '../../../resource/identity.ts';
import { DEPLOYMENT, type Entry } from '../../entry.ts';
import { type Finding, warning } from '../../finding.ts';
import { nameSpanOf, pointingAt } from '../../shared/spans.ts';
import { MOST_EXPLAINED, type Trace } from '../../shared/steps.ts';
import { nameOf } from '../../shared/wording.ts';
import { application, PLAIN_FOLDER } from './examples.ts';

export const ARGOCD_RESOURCE_REPEATED: Entry = {
  code: 'argocd-resource-repeated',
  title: 'An Application has the same resource twice',
  explanation:
    'Argo CD merges nothing: it applies the last of them whole. To change a part of a resource, use a patch in the same source.',
  messages: { argocd: ['times among application resources', 'RepeatedResourceWarning'] },
  example: () => application('', { ...PLAIN_FOLDER, 'shop/copy.yaml': DEPLOYMENT }),
};

export function repeatedResources({ deployment, output }: Trace): Finding[] {
  if (deployment?.tool !== 'argocd') return [];
  const named = output.map(({ node }) => node).filter((node) => idOf(node).name);
  const groups = groupBy(named, (node) => JSON.stringify({ ...idOf(node), version: '' }));
  const repeated = [...groups.values()].filter((nodes) => nodes.length > 1).slice(0, MOST_EXPLAINED);
  const isSet = idOf(deployment.object).kind === 'ApplicationSet';
  return repeated.flatMap((nodes) => {
    const last = nodes.at(-1) as (typeof nodes)[0];
    return warning('argocd-resource-repeated', {
      message: `${nameOf(last)} appears ${nodes.length} times`,
      at: nameSpanOf(last),
      about: nameOf(last),
      label: isSet ? 'the same for several' : 'replaces the others whole',
      why: isSet
        ? 'Each Application of a set needs a name of its own, so the name must hold a parameter that differs.'
        : 'Argo CD does not merge them. It applies the last, and shows a `RepeatedResourceWarning`.',
      related: !isSet && pointingAt(nodes.slice(0, -1), 'is not applied'),
    });
  });
}
