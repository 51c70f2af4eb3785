// kubernetes: pkg/apis/apps/v1/defaults.go and pkg/apis/batch/v1/defaults.go.
import type { DaemonSet, DaemonSetSpec, DeploymentSpec, StatefulSetSpec } from 'kubernetes-types/apps/v1.d.ts';
import type { Job } from 'kubernetes-types/batch/v1.d.ts';
import { constants, type Defaults, fill } from './fill.ts';

export const TEMPLATE_GENERATION = 'deprecated.daemonset.template.generation';

const LARGEST_INT32 = 2 ** 31 - 1;

export const WORKLOAD_DEFAULTS: Defaults = {
  DeploymentSpec(spec: DeploymentSpec) {
    fill(spec, { replicas: 1, revisionHistoryLimit: 10, progressDeadlineSeconds: 600 });
    rollingUpdateDefaults(spec.strategy ?? {}, { maxUnavailable: '25%', maxSurge: '25%' });
  },
  /** The stored type has a field that the API shows as this annotation (conversion.go). */
  DaemonSet({ metadata = {} }: DaemonSet) {
    metadata.annotations = { [TEMPLATE_GENERATION]: '0', ...metadata.annotations };
  },
  DaemonSetSpec(spec: DaemonSetSpec) {
    fill(spec, { revisionHistoryLimit: 10 });
    rollingUpdateDefaults(spec.updateStrategy ?? {}, { maxUnavailable: 1, maxSurge: 0 });
  },
  StatefulSetSpec(spec: StatefulSetSpec) {
    fill(spec, {
      replicas: 1,
      revisionHistoryLimit: 10,
      podManagementPolicy: 'OrderedReady',
      persistentVolumeClaimRetentionPolicy: {},
    });
    // Unlike the other two, a StatefulSet that names the type itself gets no `rollingUpdate`.
    const strategy = spec.updateStrategy ?? {};
    if (!strategy.type || strategy.rollingUpdate) rollingUpdateDefaults(strategy, { partition: 0 });
    for (const claim of spec.volumeClaimTemplates ?? []) {
      Object.assign(claim, { apiVersion: 'v1', kind: 'PersistentVolumeClaim' });
    }
  },
  StatefulSetPersistentVolumeClaimRetentionPolicy: constants({ whenDeleted: 'Retain', whenScaled: 'Retain' }),
  ReplicaSetSpec: constants({ replicas: 1 }),
  /** These do not apply to a CronJob's template. */
  Job({ metadata = {}, spec = { template: {} } }: Job) {
    if (spec.parallelism === undefined) fill(spec, { completions: 1 });
    fill(spec, {
      parallelism: 1,
      backoffLimit: spec.backoffLimitPerIndex === undefined ? 6 : LARGEST_INT32,
      completionMode: 'NonIndexed',
      suspend: false,
      manualSelector: false,
      podReplacementPolicy: spec.podFailurePolicy ? 'Failed' : 'TerminatingOrFailed',
    });
    fill(metadata, { labels: spec.template.metadata?.labels });
  },
  PodFailurePolicyOnPodConditionsPattern: constants({ status: 'True' }),
  CronJobSpec: constants({
    concurrencyPolicy: 'Allow',
    suspend: false,
    successfulJobsHistoryLimit: 3,
    failedJobsHistoryLimit: 1,
  }),
};

function rollingUpdateDefaults(strategy: { type?: string; rollingUpdate?: object }, defaults: object): void {
  fill(strategy, { type: 'RollingUpdate' });
  if (strategy.type !== 'RollingUpdate') return;
  strategy.rollingUpdate ??= {};
  fill(strategy.rollingUpdate, defaults);
}
