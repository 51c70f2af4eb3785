// Gives a Service its address and node ports, on a cluster with IPv4 alone. This comes before validation, and stops at
// the first step that fails (kubernetes: pkg/registry/core/service/storage/alloc.go). A real server picks at random.
// Here each is the first that is free, so that a script always gives the same.
import type { Service, ServiceSpec } from 'kubernetes-types/core/v1.d.ts';
import { parseIp } from '../../api/address.ts';
import type { ClusterState } from '../../api/kind.ts';
import { sameJson } from '../../api/object.ts';
import { invalid, Refusal, refusedAt } from '../../api/refusal.ts';
import { hasAddress, hasHealthCheck, hasNodePorts } from '../../api/service-spec.ts';
import { Field } from '../../validation/field.ts';
import { checkAddresses } from '../../validation/service.ts';

type Spec = Field<ServiceSpec>;

const SERVICE_RANGE = '10.96.';
const [LOWEST_PORT, HIGHEST_PORT] = [30_000, 32_767];

export function allocate(service: Service, old: ServiceSpec | undefined, cluster: ClusterState): void {
  const spec = new Field(service).at('spec') as Spec;
  const all = cluster.list('v1', 'Service').map((other) => other.spec as ServiceSpec);
  const steps = [
    ...(hasAddress(spec.value) ? [setFamilyPolicy, settleFamilies, chooseFamilies, allocateAddress] : []),
    allocatePorts,
  ];
  for (const step of steps) {
    step(spec, old, all);
    if (spec.errors.length > 0)
      throw invalid({ apiVersion: 'v1', kind: 'Service' }, service.metadata?.name ?? '', spec.errors);
  }
}

/** It stands for endpoints that its owner lists, which may be of either family. */
function isOnlyAName({ clusterIP, selector }: ServiceSpec): boolean {
  return clusterIP === 'None' && !selector;
}

function setFamilyPolicy(spec: Spec, old: ServiceSpec | undefined): void {
  spec.value.ipFamilyPolicy ??= old?.ipFamilyPolicy ?? (isOnlyAName(spec.value) ? 'RequireDualStack' : 'SingleStack');
  checkAddresses(spec);
}

/** The policy, the addresses and the families must agree on how many families there are. */
function settleFamilies(spec: Spec, old: ServiceSpec | undefined): void {
  const { value } = spec;
  const policy = spec.at('ipFamilyPolicy');
  const isSingle = policy.value === 'SingleStack';
  for (const [key, one, several] of [
    ['clusterIPs', 'cluster IP', 'cluster IPs'],
    ['ipFamilies', 'IP family', 'IP families'],
  ] as const) {
    if (isSingle && old && sameJson(value[key], old[key])) value[key] = value[key]?.slice(0, 1);
    const count = value[key]?.length;
    if (isSingle && count === 2)
      policy.invalid(`must be 'RequireDualStack' or 'PreferDualStack' when multiple ${several} are specified`);
    if (!isSingle && count === 1 && old?.[key]?.length === 2)
      policy.invalid(`must be 'SingleStack' to release the secondary ${one}`);
  }
  for (const address of spec.at('clusterIPs').items().slice(value.ipFamilies?.length)) {
    if (parseIp(address.value)?.family === 'IPv6')
      address.showing(value.clusterIPs).invalid('IPv6 is not configured on this cluster');
  }
}

function chooseFamilies(spec: Spec): void {
  const { value } = spec;
  value.ipFamilies ??= ['IPv4'];
  if (isOnlyAName(value)) {
    if (value.ipFamilyPolicy !== 'SingleStack') value.ipFamilies = [...new Set([...value.ipFamilies, 'IPv4', 'IPv6'])];
    return;
  }
  if (value.ipFamilyPolicy === 'RequireDualStack')
    spec.at('ipFamilyPolicy').invalid('this cluster is not configured for dual-stack services');
  for (const family of spec.at('ipFamilies').items())
    if (family.value !== 'IPv4') family.invalid('not configured on this cluster');
}

function allocateAddress(spec: Spec, old: ServiceSpec | undefined, all: readonly ServiceSpec[]): void {
  const { clusterIP } = spec.value;
  if (clusterIP === 'None' || (old && hasAddress(old))) return;
  const taken = new Set(all.map((other) => other.clusterIP));
  const refuse = (why: string): void =>
    spec
      .at('clusterIP')
      .named('spec.clusterIPs')
      .showing([clusterIP])
      .invalid(`failed to allocate IP ${clusterIP}: ${why}`);
  if (!clusterIP) {
    spec.value.clusterIP = firstFree((index) => `${SERVICE_RANGE}${1 + (index >> 8)}.${index & 0xff}`, taken);
    spec.value.clusterIPs = [spec.value.clusterIP];
  } else if (!clusterIP.startsWith(SERVICE_RANGE)) refuse('the provided network does not match the current range');
  else if (taken.has(clusterIP)) refuse('provided IP is already allocated');
}

function allocatePorts(spec: Spec, old: ServiceSpec | undefined, all: readonly ServiceSpec[]): void {
  if (!hasNodePorts(spec.value)) return;
  const portsOf = ({ ports = [], healthCheckNodePort }: ServiceSpec): (number | undefined)[] => [
    healthCheckNodePort,
    ...ports.map(({ nodePort }) => nodePort),
  ];
  const taken = new Set(all.flatMap(portsOf));
  const freePort = (): number => firstFree((index) => 30_100 + index, new Set([...taken, ...portsOf(spec.value)]));
  function claim(port: number): string | undefined {
    if (port < LOWEST_PORT || port > HIGHEST_PORT)
      return `provided port is not in the valid range. The range of valid ports is ${LOWEST_PORT}-${HIGHEST_PORT}`;
    return taken.has(port) ? 'provided port is already allocated' : void taken.add(port);
  }

  const ports = spec.at('ports').items();
  for (const [index, field] of ports.entries()) {
    const port = field.value;
    if (!port.nodePort && spec.value.allocateLoadBalancerNodePorts === false) continue;
    const earlier = ports.slice(0, index).map(({ value }) => value);
    // On a new Service, the TCP and UDP entries of one port share a node port. On an update any entries may.
    if (!old) port.nodePort ??= ports.find(({ value }) => value.port === port.port && value.nodePort)?.value.nodePort;
    port.nodePort ??= freePort();
    const sharing = old ? [...(old.ports ?? []), ...earlier] : earlier.filter((other) => other.port === port.port);
    const problem = !sharing.some(({ nodePort }) => nodePort === port.nodePort) && claim(port.nodePort);
    if (problem) {
      field.at('nodePort').invalid(problem);
      return;
    }
    if (old && earlier.some(({ protocol, nodePort }) => protocol === port.protocol && nodePort === port.nodePort)) {
      const message = `duplicate nodePort: {${port.protocol} ${port.nodePort}}`;
      throw new Refusal('', message, refusedAt(field.path, message));
    }
  }

  if (!hasHealthCheck(spec.value) || (old && hasHealthCheck(old))) return;
  spec.value.healthCheckNodePort ??= freePort();
  const problem = claim(spec.value.healthCheckNodePort);
  if (!problem) return;
  const why = `failed to allocate requested HealthCheck NodePort ${spec.value.healthCheckNodePort}: ${problem}`;
  throw new Refusal(
    'InternalError',
    `Internal error occurred: ${why}`,
    refusedAt(['spec', 'healthCheckNodePort'], why),
  );
}

function firstFree<Value>(valueAt: (index: number) => Value, taken: ReadonlySet<Value | undefined>): Value {
  let index = 1;
  while (taken.has(valueAt(index))) index++;
  return valueAt(index);
}
