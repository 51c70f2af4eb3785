// A HorizontalPodAutoscaler is the one built-in kind that is served in two versions (kubernetes:
// pkg/apis/autoscaling/v1/conversion.go). The server keeps what v1 has no field for in annotations; here that is left out.
import type { HorizontalPodAutoscalerSpec as SpecV1 } from 'kubernetes-types/autoscaling/v1.d.ts';
import type { MetricSpec, HorizontalPodAutoscalerSpec as SpecV2 } from 'kubernetes-types/autoscaling/v2.d.ts';
import type { KubeObject } from '../api/object.ts';

export const AUTOSCALER = 'HorizontalPodAutoscaler';

export function cpuMetric(averageUtilization = 80): MetricSpec {
  return { type: 'Resource', resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization } } };
}

/** Has the fields of both versions, for decoding as `apiVersion` to drop those of the other. */
export function autoscalerAs(apiVersion: string, object: KubeObject): KubeObject {
  const spec = object.spec as SpecV1 & SpecV2;
  const { metrics = [cpuMetric(spec.targetCPUUtilizationPercentage)] } = spec;
  const cpu = metrics.find(({ resource }) => resource?.name === 'cpu' && resource.target.averageUtilization);
  const targetCPUUtilizationPercentage = cpu?.resource?.target.averageUtilization;
  return { ...object, apiVersion, spec: { ...spec, metrics, targetCPUUtilizationPercentage } };
}
