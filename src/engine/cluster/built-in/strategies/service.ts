// kubernetes: pkg/registry/core/service/strategy.go and storage/storage.go.
import type { Service, ServiceSpec } from 'kubernetes-types/core/v1.d.ts';
import type { ClusterState } from '../../api/kind.ts';
import { sameJson } from '../../api/object.ts';
import {
  hasAddress,
  hasHealthCheck,
  hasNodePorts,
  isExternallyAccessible,
  isLoadBalancer,
} from '../../api/service-spec.ts';
import { fill } from '../defaults/fill.ts';
import { allocate } from './service-allocation.ts';

/** The fields that only some types of Service have. */
const TYPE_FIELDS: readonly (readonly [keyof ServiceSpec, (spec: ServiceSpec) => boolean])[] = [
  ['ipFamilies', hasAddress],
  ['ipFamilyPolicy', hasAddress],
  ['healthCheckNodePort', hasHealthCheck],
  ['allocateLoadBalancerNodePorts', isLoadBalancer],
  ['loadBalancerClass', isLoadBalancer],
  ['externalTrafficPolicy', isExternallyAccessible],
];

export function prepareService(service: Service, old: Service | undefined, cluster: ClusterState): void {
  const { spec = {} } = service;
  if (old?.spec) keepAllocated(spec, old.spec);
  // `clusterIPs` follows `clusterIP`, for clients that know only the older field.
  if (spec.clusterIP !== old?.spec?.clusterIP && sameJson(spec.clusterIPs, old?.spec?.clusterIPs)) {
    spec.clusterIPs = spec.clusterIP ? [spec.clusterIP] : undefined;
  }
  allocate(service, old?.spec, cluster);
  if (old?.spec) dropForNewType(spec, old.spec);
  if (!hasAddress(spec)) spec.internalTrafficPolicy = undefined;
  if (!isLoadBalancer(spec) && service.status) service.status.loadBalancer = {};
}

/** A manifest leaves out what the server chose, and must not lose it by that. */
function keepAllocated(spec: ServiceSpec, old: ServiceSpec): void {
  if (hasAddress(spec) && hasAddress(old)) fill(spec, { clusterIP: old.clusterIP });
  if (spec.clusterIP === old.clusterIP || (hasAddress(spec) && hasAddress(old)))
    fill(spec, { clusterIPs: old.clusterIPs });
  if (hasHealthCheck(spec) && hasHealthCheck(old)) fill(spec, { healthCheckNodePort: old.healthCheckNodePort });
  const getsNodePorts = (one: ServiceSpec): boolean => hasNodePorts(one) && one.allocateLoadBalancerNodePorts !== false;
  const given = new Set(spec.ports?.map(({ nodePort }) => nodePort));
  for (const port of getsNodePorts(spec) && getsNodePorts(old) ? (spec.ports ?? []) : []) {
    const { nodePort } = old.ports?.find(({ name }) => name === port.name) ?? {};
    if (!given.has(nodePort)) fill(port, { nodePort });
  }
}

/** A field that the new type cannot have goes, unless this very request changed it. */
function dropForNewType(spec: ServiceSpec, old: ServiceSpec): void {
  if (
    hasAddress(old) &&
    !hasAddress(spec) &&
    spec.clusterIP === old.clusterIP &&
    sameJson(spec.clusterIPs, old.clusterIPs)
  ) {
    spec.clusterIP = spec.clusterIPs = undefined;
  }
  for (const [field, applies] of TYPE_FIELDS) {
    if (applies(old) && !applies(spec) && sameJson(spec[field], old[field])) spec[field] = undefined;
  }
  const { ports = [] } = spec;
  const isOld = ({ nodePort }: { nodePort?: number }): boolean =>
    !nodePort || (old.ports ?? []).some((port) => port.nodePort === nodePort);
  if (hasNodePorts(old) && !hasNodePorts(spec) && ports.every(isOld))
    for (const port of ports) port.nodePort = undefined;
}
