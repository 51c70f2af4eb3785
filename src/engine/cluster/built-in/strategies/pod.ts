// What the server adds to a Pod (kubernetes: pkg/registry/core/pod/strategy.go), with the admission plugins that a
// cluster runs by default (plugin/pkg/admission: defaulttolerationseconds, priority and runtimeclass).
import type { Pod, PodSpec } from 'kubernetes-types/core/v1.d.ts';
import type { LabelSelector } from 'kubernetes-types/meta/v1.d.ts';
import type { RuntimeClass } from 'kubernetes-types/node/v1.d.ts';
import type { PriorityClass } from 'kubernetes-types/scheduling/v1.d.ts';
import type { ClusterState } from '../../api/kind.ts';
import { sameJson } from '../../api/object.ts';
import { containersOf, podAffinityTermsOf } from '../../api/pod-spec.ts';
import { nanosOf } from '../../api/quantity.ts';
import { notAdmitted } from '../../api/refusal.ts';
import { fill } from '../defaults/fill.ts';

const NODE_TAINTS = ['node.kubernetes.io/not-ready', 'node.kubernetes.io/unreachable'];
const DEFAULT_PREEMPTION = 'PreemptLowerPriority';

const GATED = {
  type: 'PodScheduled',
  status: 'False',
  reason: 'SchedulingGated',
  message: 'Scheduling is blocked due to non-empty scheduling gates',
};

type Refuse = (field: keyof PodSpec, why: string) => never;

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
  const refuse: Refuse = (field, why) => {
    throw notAdmitted('pods', pod.metadata, ['spec', field], why);
  };
  admitPriority(
    spec,
    cluster.list('scheduling.k8s.io/v1', 'PriorityClass') as readonly object[] as PriorityClass[],
    refuse,
  );
  admitRuntime(spec, cluster.list('node.k8s.io/v1', 'RuntimeClass') as readonly object[] as RuntimeClass[], refuse);
  addLabelKeys(spec, pod.metadata?.labels ?? {});
  const conditions = spec.schedulingGates && [{ ...GATED, lastTransitionTime: pod.metadata?.creationTimestamp }];
  Object.assign(pod, { status: { phase: 'Pending', qosClass: qosClassOf(spec), conditions } });
}

function admitPriority(spec: PodSpec, classes: readonly PriorityClass[], refuse: Refuse): void {
  const { priorityClassName: name } = spec;
  const chosen = classes.find(({ metadata, globalDefault }) => (name ? metadata?.name === name : globalDefault));
  if (name && !chosen) refuse('priorityClassName', `no PriorityClass with name ${name} was found`);
  const computed = { priority: chosen?.value ?? 0, preemptionPolicy: chosen?.preemptionPolicy ?? DEFAULT_PREEMPTION };
  for (const [field, words] of [
    ['priority', 'integer value of priority'],
    ['preemptionPolicy', 'string value of PreemptionPolicy'],
  ] as const) {
    if ((spec[field] ?? computed[field]) === computed[field]) continue;
    const source = `priority admission controller computed ${computed[field]} from the given PriorityClass name`;
    refuse(field, `the ${words} (${spec[field]}) must not be provided in pod spec; ${source}`);
  }
  Object.assign(spec, computed, { priorityClassName: chosen?.metadata?.name });
}

function admitRuntime(spec: PodSpec, classes: readonly RuntimeClass[], refuse: Refuse): void {
  const { runtimeClassName: name } = spec;
  const chosen = classes.find(({ metadata }) => metadata?.name === name);
  if (name !== undefined && !chosen) refuse('runtimeClassName', `pod rejected: RuntimeClass "${name}" not found`);
  const overhead = chosen?.overhead?.podFixed;
  if (spec.overhead && !sameJson(spec.overhead, overhead)) {
    const why = overhead
      ? "Pod's Overhead doesn't match RuntimeClass's defined Overhead"
      : 'Pod Overhead set without corresponding RuntimeClass defined Overhead';
    refuse('overhead', `pod rejected: ${why}`);
  }
  const { nodeSelector, tolerations = [] } = chosen?.scheduling ?? {};
  spec.overhead = overhead;
  spec.nodeSelector = { ...nodeSelector, ...spec.nodeSelector };
  spec.tolerations?.push(...tolerations.filter((added) => !spec.tolerations?.some((own) => sameJson(own, added))));
}

/** `matchLabelKeys` and `mismatchLabelKeys` become requirements of the selector, with the Pod's own values. */
function addLabelKeys(spec: PodSpec, labels: Readonly<Record<string, string>>): void {
  const add = (selector: LabelSelector | undefined, keys: readonly string[] = [], operator = 'In'): void => {
    const added = keys
      .filter((key) => Object.hasOwn(labels, key))
      .map((key) => ({ key, operator, values: [labels[key] as string] }));
    if (selector) selector.matchExpressions = [...(selector.matchExpressions ?? []), ...added];
  };
  for (const term of podAffinityTermsOf(spec)) {
    add(term.labelSelector, term.matchLabelKeys);
    add(term.labelSelector, term.mismatchLabelKeys, 'NotIn');
  }
  for (const constraint of spec.topologySpreadConstraints ?? [])
    add(constraint.labelSelector, constraint.matchLabelKeys);
}

/** kubernetes: pkg/apis/core/helper/qos/qos.go. */
function qosClassOf(spec: PodSpec): string {
  const amounts = (spec.resources ? [spec] : containersOf(spec)).flatMap(({ resources }) =>
    ['cpu', 'memory'].map(
      (name) => [nanosOf(resources?.requests?.[name]), nanosOf(resources?.limits?.[name])] as const,
    ),
  );
  if (amounts.every(([request, limit]) => request <= 0n && limit <= 0n)) return 'BestEffort';
  return amounts.every(([request, limit]) => limit > 0n && request === limit) ? 'Guaranteed' : 'Burstable';
}
