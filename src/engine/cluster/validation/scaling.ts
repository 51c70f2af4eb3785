// kubernetes: pkg/apis/autoscaling/validation/validation.go and pkg/apis/policy/validation/validation.go.
import type {
  CrossVersionObjectReference,
  HorizontalPodAutoscaler,
  HPAScalingRules,
  MetricSpec,
  MetricTarget,
} from 'kubernetes-types/autoscaling/v2.d.ts';
import type { PodDisruptionBudget } from 'kubernetes-types/policy/v1.d.ts';
import { nanosOf } from '../api/quantity.ts';
import type { Field } from './field.ts';
import { checkSelector } from './metadata.ts';
import { checkResourceName } from './pod/resources.ts';
import { checkIntOrPercent, dnsLabel, pathSegment } from './syntax.ts';

const SOURCES = {
  Object: 'object',
  External: 'external',
  Pods: 'pods',
  Resource: 'resource',
  ContainerResource: 'containerResource',
} as const;
const POSITIVE = 'must be greater than zero';

export function checkAutoscaler(
  autoscaler: Field<HorizontalPodAutoscaler>,
  old: HorizontalPodAutoscaler | undefined,
): void {
  const spec = autoscaler.at('spec');
  spec.at('minReplicas').mustBeAtLeast(1);
  spec.at('maxReplicas').mustBeAtLeast(1, 'must be greater than 0');
  spec.at('maxReplicas').mustBeAtLeast(spec.value?.minReplicas ?? 1, 'must be greater than or equal to `minReplicas`');
  const target = spec.at('scaleTargetRef');
  // A ReplicationController is the only kind that can be scaled and has no group.
  const isKept =
    old?.spec?.scaleTargetRef.apiVersion === target.value?.apiVersion &&
    old?.spec?.scaleTargetRef.kind === target.value?.kind;
  checkReference(target, !isKept && target.value?.kind !== 'ReplicationController');
  for (const metric of spec.at('metrics').items()) checkMetric(metric);
  if (
    spec.value?.minReplicas === 0 &&
    !spec.value.metrics?.some(({ type }) => type === 'Object' || type === 'External')
  ) {
    spec
      .at('metrics')
      .forbidden('must specify at least one Object or External metric to support scaling to zero replicas');
  }
  for (const key of ['scaleUp', 'scaleDown'] as const) spec.at('behavior').at(key).ifSet(checkScalingRules);
}

function checkReference(reference: Field<CrossVersionObjectReference | undefined>, needsGroup: boolean): void {
  for (const key of ['kind', 'name'] as const) reference.at(key).mustBeSetAndMatch(pathSegment);
  reference.at('apiVersion').mustMatch((text) => {
    if (text.split('/').length > 2) return [`unexpected GroupVersion string: ${text}`];
    return needsGroup && text.indexOf('/') < 1 ? ['apiVersion must specify API group'] : [];
  });
}

function checkMetric(metric: Field<MetricSpec>): void {
  const types = Object.keys(SOURCES).sort();
  metric.at('type').mustBeSet('must specify a metric source type');
  metric.at('type').mustBeOneOf(...types);
  const given = Object.values(SOURCES).filter((key) => metric.at(key).isSet);
  const [first] = given;
  if (first === 'resource' || first === 'containerResource') {
    metric.at(first).at('name').mustBeSet('must specify a resource name');
    if (first === 'containerResource') {
      metric.at(first).at('name').ifSet(checkResourceName);
      const container = metric.at(first).at('container');
      if (container.mustBeSet('must specify a container')) container.mustMatch(dnsLabel);
    }
    const target = metric.at(first).at('target');
    checkTarget(target);
    if (!target.at('averageValue').isSet)
      target.at('averageUtilization').mustBeSet('must set either a target raw value or a target utilization');
    else if (target.at('averageUtilization').isSet)
      target.at('averageValue').forbidden('may not set both a target raw value and a target utilization');
  } else if (first) {
    if (first === 'object') checkReference(metric.at(first).at('describedObject'), false);
    const name = metric.at(first).at('metric').at('name');
    if (name.mustBeSet('must specify a metric name')) name.mustMatch(pathSegment);
    const target = metric.at(first).at('target');
    const [value, average] = [target.at('value'), target.at('averageValue')];
    checkTarget(target);
    if (first === 'pods') average.mustBeSet('must specify a positive target averageValue');
    else if (!value.isSet)
      average.mustBeSet(
        `must set either a target value ${first === 'object' ? 'or averageValue' : 'for metric or a per-pod target'}`,
      );
    else if (first === 'external' && average.isSet)
      value.forbidden('may not set both a target value for metric and a per-pod target');
  }
  if (!types.includes(metric.value.type)) return;
  const wanted = SOURCES[metric.value.type as keyof typeof SOURCES];
  metric.at(wanted).mustBeSet('must populate information for the given metric source');
  for (const key of given.length > 1 ? given : [])
    if (key !== wanted) metric.at(key).forbidden('must populate the given metric source only');
}

function checkTarget(target: Field<MetricTarget | undefined>): void {
  const type = target.at('type');
  type.mustBeSet('must specify a metric target type');
  if (!['Utilization', 'Value', 'AverageValue'].includes(type.value ?? ''))
    type.invalid('must be either Utilization, Value, or AverageValue');
  for (const key of ['value', 'averageValue'] as const) {
    if (target.at(key).isSet && nanosOf(target.at(key).value) <= 0n) target.at(key).invalid('must be positive');
  }
  target.at('averageUtilization').mustBeAtLeast(1, 'must be greater than 0');
}

function checkScalingRules(rules: Field<HPAScalingRules>): void {
  const window = rules.at('stabilizationWindowSeconds');
  window.mustBeAtLeast(0, 'must be greater than or equal to zero');
  window.mustBeBetween(-Infinity, 3600, 'must be less than or equal to 3600');
  rules.at('selectPolicy').mustBeOneOf('Disabled', 'Max', 'Min');
  for (const policy of rules.at('policies').items()) {
    policy.at('type').mustBeOneOf('Percent', 'Pods');
    policy.at('value').mustBeAtLeast(1, POSITIVE);
    policy.at('periodSeconds').mustBeAtLeast(1, POSITIVE);
    policy.at('periodSeconds').mustBeBetween(-Infinity, 1800, 'must be less than or equal to 1800');
  }
}

export function checkDisruptionBudget(budget: Field<PodDisruptionBudget>): void {
  const spec = budget.at('spec');
  const [least, most] = [spec.at('minAvailable'), spec.at('maxUnavailable')];
  if (least.isSet && most.isSet) {
    most.named(spec.name).showing(spec.internal).invalid('minAvailable and maxUnavailable cannot be both set');
  }
  checkIntOrPercent(least, true);
  checkIntOrPercent(most, true);
  checkSelector(spec.at('selector'));
  spec.at('unhealthyPodEvictionPolicy').mayBeOneOf('AlwaysAllow', 'IfHealthyBudget');
}
