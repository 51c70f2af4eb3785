// kubernetes: pkg/apis/batch/validation/validation.go.

import type { CronJob, Job, JobSpec } from 'kubernetes-types/batch/v1.d.ts';
import type { PodTemplateSpec } from 'kubernetes-types/core/v1.d.ts';
import { SELECTOR_MISMATCH } from './apps.ts';
import { scheduleProblem } from './cron.ts';
import type { Field } from './field.ts';
import { checkSelector, selects } from './metadata.ts';
import { checkTemplate } from './pod/pod.ts';
import { atMost } from './syntax.ts';

const COUNTS = [
  'parallelism',
  'completions',
  'activeDeadlineSeconds',
  'backoffLimit',
  'ttlSecondsAfterFinished',
  'backoffLimitPerIndex',
  'maxFailedIndexes',
] as const;

function checkJobSpec(spec: Field<JobSpec | undefined>): void {
  for (const key of COUNTS) spec.at(key).mustBeAtLeast(0);
  spec.at('completionMode').mayBeOneOf('NonIndexed', 'Indexed');
  if (spec.value?.completionMode === 'Indexed') spec.at('completions').mustBeSet('when completion mode is Indexed');
  else
    for (const key of ['backoffLimitPerIndex', 'maxFailedIndexes'] as const)
      spec.at(key).ifSet((field) => field.invalid('requires indexed completion mode'));
  spec
    .at('podReplacementPolicy')
    .mayBeOneOf(...(spec.value?.podFailurePolicy ? ['Failed'] : ['Failed', 'TerminatingOrFailed']));
  checkTemplate(spec.at('template'));
  const policy = spec.at('template').at('spec').at('restartPolicy');
  // `Always` is the default, so most often the field was left out.
  if (policy.value === 'Always') policy.required('valid values: "OnFailure", "Never"');
  else policy.mustBeOneOf('OnFailure', 'Never');
  if (spec.value?.podFailurePolicy && policy.value === 'OnFailure')
    policy.invalid('only "Never" is supported when podFailurePolicy is specified');
}

export function checkJob(job: Field<Job>, old: Job | undefined): void {
  const spec = job.at('spec');
  const selector = spec.at('selector');
  const labels = spec.at('template').at('metadata').at('labels');
  if (!old && !spec.value?.manualSelector) {
    const { name, uid } = job.value.metadata ?? {};
    for (const [key, value] of Object.entries({ 'controller-uid': uid, 'job-name': name })) {
      for (const prefix of ['', 'batch.kubernetes.io/'])
        labels.entry(prefix + key).mustEqual(value, `must be '${value}'`);
    }
    const generated = Object.fromEntries(
      Object.entries(labels.value ?? {}).filter(([key]) => /(controller-uid|job-name)$/.test(key)),
    );
    if (!selects(selector.value, generated)) selector.invalid('`selector` not auto-generated');
  }
  checkJobSpec(spec);
  selector.mustBeSet();
  if (checkSelector(selector) && !selects(selector.value, labels.value)) labels.invalid(SELECTOR_MISMATCH);
  if (!old?.spec) return;
  const completions = spec.at('completions');
  if (spec.value?.completionMode !== 'Indexed') completions.mustEqual(old.spec.completions);
  else if (completions.value !== spec.value.parallelism)
    completions.mustEqual(old.spec.completions, 'can only be modified in tandem with spec.parallelism');
  selector.mustEqual(old.spec.selector);
  spec
    .at('template')
    .mustEqual(old.spec.suspend ? withSchedulingOf(old.spec.template, spec.value?.template) : old.spec.template);
  for (const key of [
    'completionMode',
    'podFailurePolicy',
    'backoffLimitPerIndex',
    'managedBy',
    'successPolicy',
  ] as const) {
    spec.at(key).mustEqual(old.spec[key]);
  }
}

/** Where its pods run may still change while a Job is suspended and has never started. */
function withSchedulingOf(old: PodTemplateSpec, { metadata, spec }: PodTemplateSpec = {}): PodTemplateSpec {
  const { nodeSelector, tolerations, schedulingGates, affinity } = spec ?? {};
  return { metadata, spec: old.spec && { ...old.spec, nodeSelector, tolerations, schedulingGates, affinity } };
}

export function checkCronJob(cronJob: Field<CronJob>, old: CronJob | undefined): void {
  const spec = cronJob.at('spec');
  const schedule = spec.at('schedule');
  schedule.mustBeSetAndMatch((text) => [scheduleProblem(text) ?? []].flat());
  if (schedule.value?.includes('TZ') && !old?.spec?.schedule.includes('TZ')) {
    schedule.invalid('cannot use TZ or CRON_TZ in schedule, use timeZone field instead');
  }
  spec.at('startingDeadlineSeconds').mustBeAtLeast(0);
  const zone = spec.at('timeZone');
  if (zone.value === '') zone.invalid('timeZone must be nil or non-empty string');
  else if (zone.value && !isTimeZone(zone.value)) zone.invalid(`unknown time zone ${zone.value}`);
  spec.at('concurrencyPolicy').mustBeOneOf('Allow', 'Forbid', 'Replace');
  const job = spec.at('jobTemplate').at('spec');
  checkJobSpec(job);
  job.at('selector').ifSet((selector) => selector.invalid('`selector` will be auto-generated'));
  for (const key of ['successfulJobsHistoryLimit', 'failedJobsHistoryLimit'] as const) spec.at(key).mustBeAtLeast(0);
  // Its Jobs get an 11-character suffix, and their names must fit in a label.
  if (!old) cronJob.at('metadata').at('name').mustMatch(atMost(52));
}

/** Intl takes a name in any case, while Go looks for a file. Every part of a real name starts with a capital. */
function isTimeZone(name: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone: name })) && !/(^|\/)[^A-Z]/.test(name);
  } catch {
    return false;
  }
}
