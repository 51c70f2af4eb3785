// kubernetes: pkg/apis/core/validation/validation.go, ValidateService.
import type { Service, ServiceSpec } from 'kubernetes-types/core/v1.d.ts';
import { contains, parseCidr, parseIp, type Range } from '../api/address.ts';
import { hasAddress, hasHealthCheck, isExternallyAccessible, isHeadless, isLoadBalancer } from '../api/service-spec.ts';
import type { Field, Syntax } from './field.ts';
import { checkLabels } from './metadata.ts';
import { checkPort, cidr, dnsLabel, dnsSubdomain, ipAddress, PROTOCOLS, qualifiedName } from './syntax.ts';

type Spec = Field<ServiceSpec | undefined>;

export const TOPOLOGY_HINTS = 'service.kubernetes.io/topology-aware-hints';

const SET_ONCE = 'may not change once set';
const ONLY_LOAD_BALANCER = "may only be used when `type` is 'LoadBalancer'";

export function checkService(service: Field<Service>, old: Service | undefined): void {
  const spec = service.at('spec');
  const { type, clusterIP } = spec.value ?? {};
  const first = spec.at('clusterIP').named(`${spec.name}.clusterIPs[0]`);
  if (old?.spec) checkUpdate(spec, old.spec);
  const annotations = service.at('metadata').at('annotations');
  const [mode, hints] = [annotations.entry('service.kubernetes.io/topology-mode'), annotations.entry(TOPOLOGY_HINTS)];
  if (mode.value !== undefined && hints.value !== undefined) {
    mode.mustEqual(hints.value, `must match annotations[${TOPOLOGY_HINTS}] when both are specified`);
  }
  if (clusterIP !== 'None' && type !== 'ExternalName') spec.at('ports').mustBeSet();
  if (clusterIP === 'None' && (type === 'NodePort' || type === 'LoadBalancer'))
    first.invalid(`may not be set to 'None' for ${type} services`);
  if (type === 'ExternalName') {
    for (const key of ['clusterIPs', 'ipFamilies', 'ipFamilyPolicy'] as const) {
      spec.at(key).mustNotBeSet('may not be set for ExternalName services');
    }
    spec.at('externalName').showing(spec.value?.externalName?.replace(/\.$/, '')).mustBeSetAndMatch(dnsSubdomain);
  }
  checkPorts(spec);
  checkLabels(spec.at('selector'));
  spec.at('sessionAffinity').mustBeOneOf('ClientIP', 'None');
  const timeout = spec.at('sessionAffinityConfig').at('clientIP').at('timeoutSeconds');
  timeout.mustBeBetween(1, 86_400, 'must be greater than 0 and less than 86400');
  if (type !== 'ExternalName') checkAddresses(spec);
  for (const address of spec.at('externalIPs').items()) address.mustMatch(externalAddress);
  spec.at('type').mustBeOneOf('ClusterIP', 'ExternalName', 'LoadBalancer', 'NodePort');
  checkNodePorts(spec);
  const ranges = spec.at('loadBalancerSourceRanges').named('spec.LoadBalancerSourceRanges');
  if (type !== 'LoadBalancer') ranges.mustNotBeSet(ONLY_LOAD_BALANCER);
  for (const range of ranges.items()) range.showing(range.value.trim()).mustMatch(cidr);
  if (!ranges.isSet)
    checkRangesAnnotation(annotations.entry('service.beta.kubernetes.io/load-balancer-source-ranges'), type);
  if (type !== 'LoadBalancer') spec.at('allocateLoadBalancerNodePorts').mustNotBeSet(ONLY_LOAD_BALANCER);
  if (type === 'LoadBalancer') spec.at('loadBalancerClass').ifGiven((name) => name.mustMatch(qualifiedName));
  else spec.at('loadBalancerClass').mustNotBeSet(ONLY_LOAD_BALANCER);
  const policy = spec.at('externalTrafficPolicy');
  if (isExternallyAccessible(spec.value ?? {})) policy.mustBeOneOf('Cluster', 'Local');
  else if (policy.isSet) policy.invalid('may only be set for externally-accessible services');
  if (type !== 'LoadBalancer' || policy.value !== 'Local') {
    spec
      .at('healthCheckNodePort')
      .ifSet((port) =>
        port.invalid("may only be set when `type` is 'LoadBalancer' and `externalTrafficPolicy` is 'Local'"),
      );
  }
  spec.at('internalTrafficPolicy').mayBeOneOf('Cluster', 'Local');
  spec.at('trafficDistribution').mayBeOneOf('PreferClose', 'PreferSameZone', 'PreferSameNode');
}

function checkUpdate(spec: Spec, old: ServiceSpec): void {
  const { value = {} } = spec;
  if (hasAddress(value) && hasAddress(old)) {
    const [address, family] = [spec.at('clusterIP'), spec.at('ipFamilies')];
    if (value.clusterIPs?.[0] !== old.clusterIPs?.[0])
      address.named('spec.clusterIPs[0]').showing(value.clusterIPs).invalid(SET_ONCE);
    if (!isHeadless(value) && !isHeadless(old) && family.value?.[0] !== old.ipFamilies?.[0])
      family.named(`${family.name}[0]`).invalid(SET_ONCE);
  }
  if (isLoadBalancer(value) && isLoadBalancer(old))
    spec.at('loadBalancerClass').mustEqual(old.loadBalancerClass, SET_ONCE);
  if (hasHealthCheck(value) && hasHealthCheck(old)) {
    spec
      .at('healthCheckNodePort')
      .mustNotDiffer(value.healthCheckNodePort, old.healthCheckNodePort, 'field is immutable');
  }
}

/** `clusterIP`, `clusterIPs`, `ipFamilies` and `ipFamilyPolicy`. */
export function checkAddresses(spec: Spec): void {
  const { clusterIP, clusterIPs = [], ipFamilies = [] } = spec.value ?? {};
  const addresses = spec.at('clusterIPs');
  if (!clusterIP) addresses.ifSet((field) => field.invalid('must be empty when `clusterIP` is not specified'));
  else if (addresses.mustBeSet() && clusterIPs[0] !== clusterIP)
    addresses.invalid('first value must match `clusterIP`');
  const families = new Set<unknown>();
  for (const family of spec.at('ipFamilies').items()) {
    family.mustBeOneOf('IPv4', 'IPv6');
    family.mustBeNew(families);
  }
  spec.at('ipFamilyPolicy').mayBeOneOf('PreferDualStack', 'RequireDualStack', 'SingleStack');
  const areValid = addresses.passes(() => {
    if (clusterIPs[0] === 'None' && clusterIPs.length > 1) addresses.invalid("'None' must be the first and only value");
    for (const address of addresses.items().slice(Number(clusterIPs[0] === 'None'))) address.mustMatch(ipAddress);
  });
  if (clusterIPs.length > 2) addresses.invalid('may only hold up to 2 values');
  if (!areValid || clusterIPs[0] === 'None') return;
  const found = clusterIPs.map((address) => parseIp(address)?.family);
  if (found.length > 1 && new Set(found).size === 1)
    addresses.invalid('may specify no more than one IP for each IP family');
  for (const [index, address] of addresses.items().entries()) {
    const wanted = ipFamilies[index] ?? '';
    if (/^IPv[46]$/.test(wanted) && wanted !== found[index])
      address.invalid(`expected an ${wanted} value as indicated by \`ipFamilies[${index}]\``);
  }
}

const SPECIAL_RANGES: readonly (readonly [problem: string, ...ranges: string[]])[] = [
  ['may not be in the loopback range (127.0.0.0/8, ::1/128)', '127.0.0.0/8', '::1/128'],
  ['may not be in the link-local range (169.254.0.0/16, fe80::/10)', '169.254.0.0/16', 'fe80::/10'],
  ['may not be in the link-local multicast range (224.0.0.0/24, ff02::/10)', '224.0.0.0/24', 'ff02::/16'],
];

const externalAddress: Syntax = (text) => {
  const address = parseIp(text);
  if (!address) return ipAddress(text);
  if (address.address === 0n) return [`may not be unspecified (${text})`];
  return SPECIAL_RANGES.flatMap(([problem, ...ranges]) =>
    ranges.some((range) => contains(parseCidr(range) as Range, address)) ? problem : [],
  );
};

function checkRangesAnnotation(annotation: Field<string | undefined>, type: string | undefined): void {
  if (type !== 'LoadBalancer') annotation.mustNotBeSet(ONLY_LOAD_BALANCER);
  for (const range of annotation.value?.trim() ? annotation.value.split(',') : [])
    annotation.showing(range.trim()).mustMatch(cidr);
}

function checkPorts(spec: Spec): void {
  const ports = spec.at('ports').items();
  const names = new Set<unknown>();
  for (const port of ports) {
    if (ports.length > 1) port.at('name').mustBeSet();
    port.at('name').ifSet((name) => {
      name.mustMatch(dnsLabel);
      name.mustBeNew(names);
    });
    checkPort(port.at('port'));
    port.at('protocol').mustBeOneOf(...PROTOCOLS);
    checkPort(port.at('targetPort'));
    port.at('appProtocol').ifGiven((protocol) => protocol.mustMatch(qualifiedName));
  }
}

function checkNodePorts(spec: Spec): void {
  const ports = spec.at('ports').items();
  const withNodePort = ports.filter(({ value }) => value.nodePort);
  for (const port of spec.value?.type === 'ClusterIP' ? withNodePort : []) {
    port.at('nodePort').forbidden("may not be used when `type` is 'ClusterIP'");
  }
  const seen = new Set<string>();
  const isRepeat = (key: string): boolean => seen.has(key) || !seen.add(key);
  for (const port of withNodePort)
    if (isRepeat(`node ${port.value.protocol} ${port.value.nodePort}`)) port.at('nodePort').duplicate();
  for (const port of ports) {
    const { protocol: Protocol, port: Port } = port.value;
    if (isRepeat(`${Protocol} ${Port}`))
      port.showing({ Name: '', Protocol, AppProtocol: null, Port, TargetPort: 0, NodePort: 0 }).duplicate();
  }
}
