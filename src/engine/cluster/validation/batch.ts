// kubernetes: pkg/apis/batch/validation/validation.go.

import type { CronJob, Job, JobSpec } from 'kubernetes-types/batch/v1.d.ts';
import type { PodTemplateSpec } from 'kubernetes-types/core/v1.d.ts';
import { sameJson } from '../api/object.ts';
import { SELECTOR_MISMATCH } from './apps.ts';
import { scheduleProblem } from './cron.ts';
import type { Field } from './field.ts';
import { checkFailurePolicy, checkSuccessPolicy } from './job-policies.ts';
import { checkSelector, selects } from './metadata.ts';
import { checkTemplate } from './pod/pod.ts';
import { atMost, dnsLabel, dnsSubdomain } from './syntax.ts';

const COUNTS = [
  'parallelism',
  'completions',
  'activeDeadlineSeconds',
  'backoffLimit',
  'ttlSecondsAfterFinished',
  'backoffLimitPerIndex',
  'maxFailedIndexes',
] as const;

const MOST_INDEXES = 100_000;
const NEEDS_INDEXES = 'requires indexed completion mode';

function checkManager(manager: Field<string>): void {
  const [, host, path] = /^([^/]+)\/(.+)$/s.exec(manager.value) ?? [];
  if (host && path) manager.showing(host).mustMatch(dnsSubdomain);
  else if (manager.mustBeSet()) manager.invalid('must be a domain-prefixed path (such as "acme.io/foo")');
  if (manager.value.length > 63) manager.tooLong(63);
}

function checkJobSpec(spec: Field<JobSpec | undefined>): void {
  for (const key of COUNTS) spec.at(key).mustBeAtLeast(0);
  const { completionMode, completions = 0, maxFailedIndexes, backoffLimitPerIndex } = spec.value ?? {};
  if (maxFailedIndexes !== undefined) spec.at('backoffLimitPerIndex').mustBeSet('when maxFailedIndexes is specified');
  spec.at('managedBy').ifGiven(checkManager);
  spec.at('completionMode').mayBeOneOf('NonIndexed', 'Indexed');
  if (completionMode === 'Indexed') {
    spec.at('completions').mustBeSet('when completion mode is Indexed');
    spec
      .at('parallelism')
      .mustBeBetween(
        -Infinity,
        MOST_INDEXES,
        `must be less than or equal to ${MOST_INDEXES} when completion mode is Indexed`,
      );
    if (spec.at('completions').isSet)
      spec.at('maxFailedIndexes').mustBeBetween(-Infinity, completions, 'must be less than or equal to completions');
    if (completions > MOST_INDEXES && backoffLimitPerIndex !== undefined) {
      spec.at('maxFailedIndexes').mustBeSet(`must be specified when completions is above ${MOST_INDEXES}`);
    }
  } else if ((completionMode ?? 'NonIndexed') === 'NonIndexed') {
    for (const key of ['backoffLimitPerIndex', 'maxFailedIndexes'] as const)
      spec.at(key).ifSet((field) => field.invalid(NEEDS_INDEXES));
  }
  checkFailurePolicy(spec);
  if (completionMode === 'Indexed') checkSuccessPolicy(spec);
  else spec.at('successPolicy').ifSet((policy) => policy.invalid(NEEDS_INDEXES));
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
  const { name = '', uid = '' } = job.value.metadata ?? {};
  if (!spec.value?.manualSelector && selector.isSet) {
    const pairs = [
      ['controller-uid', uid],
      ['job-name', name],
    ] as const;
    const generated = ['', 'batch.kubernetes.io/'].flatMap((prefix) =>
      pairs.map(([key, value]) => [prefix + key, value] as const),
    );
    for (const [key, value] of generated) {
      const label = labels.entry(key);
      if (label.value === undefined) label.required(`must be '${value}'`);
      else if (label.value !== value) label.showing(labels.value).invalid(`must be '${value}'`);
    }
    if (!selects(selector.value, Object.fromEntries(generated))) selector.invalid('`selector` not auto-generated');
  }
  checkJobSpec(spec);
  selector.mustBeSet();
  if (checkSelector(selector) && !selects(selector.value, labels.value)) labels.invalid(SELECTOR_MISMATCH);
  const last = (spec.value?.completions ?? 0) - 1;
  if (spec.value?.completionMode === 'Indexed' && last >= 0 && dnsLabel(`${name}-${last}`).length > 0) {
    job.at('metadata').at('name').invalid(`will not able to create pod with invalid DNS label: ${name}-${last}`);
  }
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
  const { nodeSelector, tolerations, schedulingGates, affinity: { nodeAffinity } = {} } = spec ?? {};
  const joined = { ...old.spec?.affinity, nodeAffinity };
  const affinity = sameJson(joined, {}) && !spec?.affinity ? undefined : joined;
  return {
    metadata: { ...old.metadata, labels: metadata?.labels, annotations: metadata?.annotations },
    spec: old.spec && { ...old.spec, nodeSelector, tolerations, schedulingGates, affinity },
  };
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
  else if (zone.value?.toLowerCase() === 'local')
    zone.invalid('timeZone must be an explicit time zone as defined in https://www.iana.org/time-zones');
  else if (zone.value && !isTimeZone(zone.value)) zone.invalid(`unknown time zone ${zone.value}`);
  spec.at('concurrencyPolicy').mustBeOneOf('Allow', 'Forbid', 'Replace');
  const job = spec.at('jobTemplate').at('spec');
  checkJobSpec(job);
  job.at('selector').ifSet((selector) => selector.invalid('`selector` will be auto-generated'));
  if (job.value?.manualSelector) job.at('manualSelector').showing(true).mustBeOneOf('nil', 'false');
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
