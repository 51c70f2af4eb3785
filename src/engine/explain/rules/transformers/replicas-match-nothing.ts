// An entry of `replicas` that names no workload.

import { targetsFor } from '../../../derive/targets.ts';
import type { FailureOf } from '../../../failure.ts';
import { hasGvk, idOf, nameOf } from '../../../resource/identity.ts';
import type { Resource } from '../../../resource/resource.ts';
import { code, listed } from '../../../words.ts';
import { renderYaml } from '../../../yaml/edit/index.ts';
import { get, getIn } from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import type { Entry } from '../../entry.ts';
import { building } from '../../examples.ts';
import { error, type FailureRules } from '../../finding.ts';
import { listingFileWith, pointingAtNearest } from '../../repair/nearby.ts';
import { matching, nearestResources } from '../../repair/retarget.ts';
import { listingOf, relist, removingEntry } from '../../shared/listing.ts';
import { pointingAt } from '../../shared/spans.ts';

export const REPLICAS_MATCH_NOTHING: readonly Entry[] = [
  {
    code: 'replicas-match-nothing',
    title: 'A replicas entry names no workload',
    explanation:
      '`replicas` knows Deployments, StatefulSets, ReplicaSets and ReplicationControllers, by name. Another kind needs a patch, or an entry in `configurations`.',
    messages: { kustomize: ['does not match a config with the following GVK'] },
    example: () => building('replicas:\n- {name: apl, count: 2}\n'),
  },
];

export const REPLICAS_FAILURES: FailureRules<FailureOf<'replicas-match-nothing'>> = {
  'replicas-match-nothing'({ at, name, specs, resources }, trace) {
    const scales = ({ node }: Resource): boolean => specs.some((spec) => hasGvk(idOf(node), spec));
    const namesake = resources.find(
      ({ node }) => idOf(node).name === name && /^(?!Service|ConfigMap|Secret|Ingress)/.test(idOf(node).kind),
    );
    const nearby = nearestResources({ name }, resources.filter(scales), trace.schema);
    const listing = listingOf(trace, at);
    return error('replicas-match-nothing', {
      message: namesake
        ? `\`replicas\` cannot scale ${nameOf(namesake.node)}`
        : `There is no workload ${code(name)} to scale`,
      at,
      label: namesake ? 'not a kind that it knows' : 'matches no resource',
      why: `\`replicas\` finds a resource by a name that it has or has had, among the kinds ${listed([...new Set(specs.map(({ kind }) => kind || 'any'))])}.`,
      related: namesake ? pointingAt([namesake.node], 'has that name') : pointingAtNearest({ name }, nearby, trace),
      candidates() {
        if (!listing) return [];
        const renames = nearby.map((one) => matching(listing.item, one));
        if (!namesake || !getIn(namesake.node, ['spec', 'replicas']))
          return [...listingFileWith({ name }, trace), ...renames, ...removingEntry(trace, at, name)];
        const patch = renderYaml([
          { op: 'replace', path: '/spec/replicas', value: get(listing.item, 'count') ?? 0 },
        ]).trimEnd();
        return [
          candidate(
            'Set `spec.replicas` with a patch',
            relist(listing, 'patches', { target: targetsFor([namesake], resources)[0], patch }),
          ),
        ];
      },
    });
  },
};
