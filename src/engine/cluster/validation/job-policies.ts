// kubernetes: pkg/apis/batch/validation/validation.go, validatePodFailurePolicy and validateSuccessPolicy.
import type { JobSpec, PodFailurePolicyOnExitCodesRequirement } from 'kubernetes-types/batch/v1.d.ts';
import { goQuote } from '../../go-format.ts';
import { containersOf } from '../api/pod-spec.ts';
import type { Field } from './field.ts';
import { qualifiedName } from './syntax.ts';

type Spec = Field<JobSpec | undefined>;

function mustBeSetToOneOf(field: Field<string | undefined>, ...choices: readonly string[]): void {
  if (field.mustBeSet(`valid values: [${choices.map(goQuote).join(' ')}]`)) field.mustBeOneOf(...choices);
}

export function checkFailurePolicy(spec: Spec): void {
  const names = containersOf(spec.value?.template.spec).map(({ name }) => name);
  for (const rule of spec.at('podFailurePolicy').at('rules').items()) {
    const { action, onExitCodes, onPodConditions } = rule.value;
    mustBeSetToOneOf(rule.at('action'), 'Count', 'FailIndex', 'FailJob', 'Ignore');
    if (action === 'FailIndex' && spec.value?.backoffLimitPerIndex === undefined) {
      rule.at('action').invalid('requires the backoffLimitPerIndex to be set');
    }
    rule.at('onExitCodes').ifSet((codes) => checkExitCodes(codes, names));
    for (const condition of rule.at('onPodConditions').items()) {
      condition.at('type').mustMatch(qualifiedName);
      mustBeSetToOneOf(condition.at('status'), 'False', 'True', 'Unknown');
    }
    if (onExitCodes && onPodConditions)
      rule.invalidAsAWhole('specifying both OnExitCodes and OnPodConditions is not supported');
    if (!onExitCodes && !onPodConditions)
      rule.invalidAsAWhole('specifying one of OnExitCodes and OnPodConditions is required');
  }
}

function checkExitCodes(codes: Field<PodFailurePolicyOnExitCodesRequirement>, containers: readonly string[]): void {
  const { operator, containerName, values } = codes.value;
  mustBeSetToOneOf(codes.at('operator'), 'In', 'NotIn');
  if (containerName !== undefined && !containers.includes(containerName)) {
    codes.at('containerName').invalid('must be one of the container or initContainer names in the pod template');
  }
  if (!values) codes.at('values').invalid('at least one value is required');
  const seen = new Set<unknown>();
  for (const code of codes.at('values').items()) {
    if (operator === 'In' && code.value === 0) code.invalid('must not be 0 for the In operator');
    code.mustBeNew(seen);
  }
  if (values?.some((code, index) => code < (values[index - 1] ?? code))) codes.at('values').invalid('must be ordered');
}

export function checkSuccessPolicy(spec: Spec): void {
  const { completions = 0, successPolicy } = spec.value ?? {};
  const rules = spec.at('successPolicy').at('rules');
  if (successPolicy) rules.mustBeSet('at least one rules must be specified when the successPolicy is specified');
  for (const rule of rules.items()) {
    const [indexes, count] = [rule.at('succeededIndexes'), rule.at('succeededCount')];
    if (rule.keys().length === 0) rule.required('at least one of succeededCount or succeededIndexes must be specified');
    const total = countIndexes(indexes.value ?? '', completions);
    if (typeof total === 'string') indexes.invalid(`error parsing succeededIndexes: ${total}`);
    count.mustBeAtLeast(0);
    const atMost = (most: number, what: string): void =>
      count.mustBeBetween(-Infinity, most, `must be less than or equal to ${most} (the number of ${what})`);
    atMost(completions, 'specified completions');
    if (indexes.value !== undefined) atMost(Number(total) || 0, 'indexes in the specified succeededIndexes field');
  }
}

/** How many indexes a text such as `1,3-5` lists, or what is wrong with it. */
function countIndexes(text: string, completions: number): number | string {
  let [total, last] = [0, -1];
  for (const interval of text ? text.split(',') : []) {
    const ends = interval.split('-');
    if (ends.length > 2)
      return `the fragment ${goQuote(interval)} violates the requirement that an index interval can have at most two parts separated by '-'`;
    for (const end of ends) {
      if (!/^\+?\d+$/.test(end)) return `cannot convert string to integer for index: ${goQuote(end)}`;
      if (Number(end) >= completions) return `too large index: ${goQuote(end)}`;
      if (Number(end) <= last) return `non-increasing order, previous: ${last}, current: ${Number(end)}`;
      last = Number(end);
    }
    total += last - Number(ends[0]) + 1;
  }
  return total;
}
