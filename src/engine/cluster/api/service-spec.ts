// What each type of Service has.
import type { ServiceSpec } from 'kubernetes-types/core/v1.d.ts';

export const hasAddress = ({ type }: ServiceSpec): boolean => type !== 'ExternalName';
export const isHeadless = ({ clusterIPs }: ServiceSpec): boolean => clusterIPs?.join() === 'None';
export const isLoadBalancer = ({ type }: ServiceSpec): boolean => type === 'LoadBalancer';
export const hasNodePorts = (spec: ServiceSpec): boolean => spec.type === 'NodePort' || isLoadBalancer(spec);
export const hasHealthCheck = (spec: ServiceSpec): boolean =>
  isLoadBalancer(spec) && spec.externalTrafficPolicy === 'Local';

export function isExternallyAccessible(spec: ServiceSpec): boolean {
  return hasNodePorts(spec) || (spec.type === 'ClusterIP' && spec.externalIPs !== undefined);
}
