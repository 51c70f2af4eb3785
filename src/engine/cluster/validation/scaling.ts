// kubernetes: pkg/apis/autoscaling/validation/validation.go and pkg/apis/policy/validation/validation.go.
import type {
  HorizontalPodAutoscaler,
  HPAScalingRules,
  MetricSpec,
  MetricTarget,
} from 'kubernetes-types/autoscaling/v2.d.ts';
import type { PodDisruptionBudget } from 'kubernetes-types/policy/v1.d.ts';
import { nanosOf } from '../api/quantity.ts';
import { asGoStruct, type Field } from './field.ts';
import { checkSelector } from './metadata.ts';
import { checkIntOrPercent, pathSegment } from './syntax.ts';

const SOURCES = {
  Object: 'object',
  External: 'external',
  Pods: 'pods',
  Resource: 'resource',
  ContainerResource: 'containerResource',
} as const;
const POSITIVE = 'must be greater than zero';

export function checkAutoscaler(autoscaler: Field<HorizontalPodAutoscaler>): void {
  const spec = autoscaler.at('spec');
  spec.at('minReplicas').mustBeAtLeast(1);
  spec.at('maxReplicas').mustBeAtLeast(1, 'must be greater than 0');
  spec.at('maxReplicas').mustBeAtLeast(spec.value?.minReplicas ?? 1, 'must be greater than or equal to `minReplicas`');
  for (const key of ['kind', 'name'] as const) spec.at('scaleTargetRef').at(key).mustBeSetAndMatch(pathSegment);
  for (const metric of spec.at('metrics').items()) checkMetric(metric);
  for (const key of ['scaleUp', 'scaleDown'] as const) spec.at('behavior').at(key).ifSet(checkScalingRules);
}

function checkMetric(metric: Field<MetricSpec>): void {
  const types = Object.keys(SOURCES).sort();
  metric.at('type').mustBeSet('must specify a metric source type');
  metric.at('type').mustBeOneOf(...types);
  const given = Object.values(SOURCES).filter((key) => metric.at(key).isSet);
  const [first] = given;
  if (first === 'resource' || first === 'containerResource') {
    metric.at(first).at('name').mustBeSet('must specify a resource name');
    const target = metric.at(first).at('target');
    checkTarget(target);
    if (!target.at('averageValue').isSet)
      target.at('averageUtilization').mustBeSet('must set either a target raw value or a target utilization');
    else if (target.at('averageUtilization').isSet)
      target.at('averageValue').forbidden('may not set both a target raw value and a target utilization');
  } else if (first) {
    metric.at(first).at('metric').at('name').mustBeSet('must specify a metric name');
    checkTarget(metric.at(first).at('target'));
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
    const shown = asGoStruct(spec.value, 'MinAvailable', 'Selector', 'MaxUnavailable', 'UnhealthyPodEvictionPolicy');
    most.named(spec.name).showing(shown).invalid('minAvailable and maxUnavailable cannot be both set');
  }
  checkIntOrPercent(least, true);
  checkIntOrPercent(most, true);
  checkSelector(spec.at('selector'));
  spec.at('unhealthyPodEvictionPolicy').mayBeOneOf('AlwaysAllow', 'IfHealthyBudget');
}
