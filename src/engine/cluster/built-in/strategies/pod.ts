// The admission plugins that a cluster runs by default on a Pod (kubernetes: plugin/pkg/admission), and its first status.
import type { Pod, PodSpec } from 'kubernetes-types/core/v1.d.ts';
import type { PriorityClass } from 'kubernetes-types/scheduling/v1.d.ts';
import type { ClusterState } from '../../api/kind.ts';
import { nanosOf } from '../../api/quantity.ts';
import { fill } from '../defaults/fill.ts';

const NODE_TAINTS = ['node.kubernetes.io/not-ready', 'node.kubernetes.io/unreachable'];

export function preparePod(pod: Pod, old: Pod | undefined, cluster: ClusterState): void {
  const spec = pod.spec as PodSpec;
  for (const key of NODE_TAINTS) {
    const { tolerations = [] } = spec;
    if (tolerations.some((given) => (given.key ?? key) === key && (given.effect ?? 'NoExecute') === 'NoExecute'))
      continue;
    spec.tolerations = [...tolerations, { key, operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 300 }];
  }
  if (old) {
    fill(spec, { priority: old.spec?.priority, preemptionPolicy: old.spec?.preemptionPolicy });
    return;
  }
  const classes = cluster.list('scheduling.k8s.io/v1', 'PriorityClass') as readonly object[] as PriorityClass[];
  const chosen = classes.find(({ metadata, globalDefault }) =>
    spec.priorityClassName ? metadata?.name === spec.priorityClassName : globalDefault,
  );
  fill(spec, {
    priorityClassName: chosen?.metadata?.name,
    priority: chosen?.value ?? 0,
    preemptionPolicy: chosen?.preemptionPolicy ?? 'PreemptLowerPriority',
  });
  Object.assign(pod, { status: { phase: 'Pending', qosClass: qosClassOf(spec) } });
}

/** kubernetes: pkg/apis/core/helper/qos/qos.go. */
function qosClassOf({ containers, initContainers = [] }: PodSpec): string {
  const amounts = [...(containers ?? []), ...initContainers].flatMap(({ resources }) =>
    ['cpu', 'memory'].map(
      (name) => [nanosOf(resources?.requests?.[name]), nanosOf(resources?.limits?.[name])] as const,
    ),
  );
  if (amounts.every(([request, limit]) => request <= 0n && limit <= 0n)) return 'BestEffort';
  return amounts.every(([request, limit]) => limit > 0n && request === limit) ? 'Guaranteed' : 'Burstable';
}
