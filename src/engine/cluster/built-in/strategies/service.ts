// kubernetes: pkg/registry/core/service/strategy.go and storage/{storage,alloc}.go, on a cluster with IPv4 alone.
import type { Service, ServiceSpec } from 'kubernetes-types/core/v1.d.ts';
import type { ClusterState } from '../../api/kind.ts';
import { sameJson } from '../../api/object.ts';
import { fill } from '../defaults/fill.ts';
import { isExternallyAccessible } from '../defaults/others.ts';

const hasAddress = ({ type }: ServiceSpec): boolean => type !== 'ExternalName';
const isLoadBalancer = ({ type }: ServiceSpec): boolean => type === 'LoadBalancer';
const hasNodePorts = (spec: ServiceSpec): boolean => spec.type === 'NodePort' || isLoadBalancer(spec);
const getsNodePorts = (spec: ServiceSpec): boolean =>
  hasNodePorts(spec) && spec.allocateLoadBalancerNodePorts !== false;
const hasHealthCheck = (spec: ServiceSpec): boolean => isLoadBalancer(spec) && spec.externalTrafficPolicy === 'Local';

/** The fields that only some types of Service have. */
const TYPE_FIELDS: readonly (readonly [keyof ServiceSpec, (spec: ServiceSpec) => boolean])[] = [
  ['clusterIP', hasAddress],
  ['clusterIPs', hasAddress],
  ['ipFamilies', hasAddress],
  ['ipFamilyPolicy', hasAddress],
  ['healthCheckNodePort', hasHealthCheck],
  ['allocateLoadBalancerNodePorts', isLoadBalancer],
  ['loadBalancerClass', isLoadBalancer],
  ['externalTrafficPolicy', isExternallyAccessible],
];

export function prepareService({ spec = {} }: Service, old: Service | undefined, cluster: ClusterState): void {
  if (old?.spec) {
    keepAllocated(spec, old.spec);
    dropForNewType(spec, old.spec);
  }
  if (!hasAddress(spec)) spec.internalTrafficPolicy = undefined;
  allocate(spec, [spec, ...cluster.list('v1', 'Service').map((other) => other.spec as ServiceSpec)]);
}

/** A manifest leaves out what the server chose, and must not lose it by that. */
function keepAllocated(spec: ServiceSpec, old: ServiceSpec): void {
  if (hasAddress(spec) && hasAddress(old)) {
    fill(spec, { clusterIP: old.clusterIP, ipFamilies: old.ipFamilies, ipFamilyPolicy: old.ipFamilyPolicy });
    if (spec.clusterIP === old.clusterIP) fill(spec, { clusterIPs: old.clusterIPs });
  }
  if (spec.clusterIP !== old.clusterIP && sameJson(spec.clusterIPs, old.clusterIPs)) spec.clusterIPs = undefined;
  if (hasHealthCheck(spec) && hasHealthCheck(old)) fill(spec, { healthCheckNodePort: old.healthCheckNodePort });
  for (const port of getsNodePorts(spec) && hasNodePorts(old) ? (spec.ports ?? []) : []) {
    const { nodePort } = old.ports?.find(({ name }) => name === port.name) ?? {};
    if (!spec.ports?.some((other) => other.nodePort === nodePort)) fill(port, { nodePort });
  }
}

/** A field that the new type cannot have goes, unless this very request changed it. */
function dropForNewType(spec: ServiceSpec, old: ServiceSpec): void {
  for (const [field, applies] of TYPE_FIELDS) {
    if (applies(old) && !applies(spec) && sameJson(spec[field], old[field])) spec[field] = undefined;
  }
  const { ports = [] } = spec;
  const isOld = ({ nodePort }: { nodePort?: number }): boolean =>
    !nodePort || (old.ports ?? []).some((port) => port.nodePort === nodePort);
  if (hasNodePorts(old) && !hasNodePorts(spec) && ports.every(isOld))
    for (const port of ports) port.nodePort = undefined;
}

/** A real server picks at random. Here each is the first that is free, so that a script always gives the same. */
function allocate(spec: ServiceSpec, all: readonly ServiceSpec[]): void {
  if (hasAddress(spec)) {
    const address = (index: number): string => `10.96.${1 + (index >> 8)}.${index & 0xff}`;
    spec.clusterIP ??= spec.clusterIPs
      ? undefined
      : firstFree(
          address,
          all.map(({ clusterIP }) => clusterIP),
        );
    const isOnlyName = spec.clusterIP === 'None' && !spec.selector;
    const ipFamilyPolicy = isOnlyName ? 'RequireDualStack' : 'SingleStack';
    fill(spec, { clusterIPs: [spec.clusterIP as string], ipFamilyPolicy });
    fill(spec, { ipFamilies: isOnlyName && spec.ipFamilyPolicy !== 'SingleStack' ? ['IPv4', 'IPv6'] : ['IPv4'] });
  }
  const freePort = (): number =>
    firstFree(
      (index) => 30_100 + index,
      all.flatMap(({ ports = [], healthCheckNodePort }) => [
        healthCheckNodePort,
        ...ports.map(({ nodePort }) => nodePort),
      ]),
    );
  for (const port of getsNodePorts(spec) ? (spec.ports ?? []) : []) {
    port.nodePort ??= spec.ports?.find((other) => other.port === port.port && other.nodePort)?.nodePort ?? freePort();
  }
  if (hasHealthCheck(spec)) spec.healthCheckNodePort ??= freePort();
}

function firstFree<Value>(valueAt: (index: number) => Value, used: readonly (Value | undefined)[]): Value {
  const taken = new Set(used);
  let index = 1;
  while (taken.has(valueAt(index))) index++;
  return valueAt(index);
}
