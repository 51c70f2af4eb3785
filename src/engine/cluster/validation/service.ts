// kubernetes: pkg/apis/core/validation/validation.go, ValidateService, and pkg/registry/core/service/storage/alloc.go.
import type { Service, ServiceSpec } from 'kubernetes-types/core/v1.d.ts';
import type { Field } from './field.ts';
import { checkLabels } from './metadata.ts';
import { checkPort, cidr, dnsLabel, dnsSubdomain, ipAddress, PROTOCOLS, qualifiedName } from './syntax.ts';

type Spec = Field<ServiceSpec | undefined>;

const ONLY_LOAD_BALANCER = "may only be used when `type` is 'LoadBalancer'";

export function checkService(service: Field<Service>, old: Service | undefined): void {
  const spec = service.at('spec');
  const { type, clusterIP, externalIPs } = spec.value ?? {};
  // The server allocates ports before it validates, and stops at the first that it cannot.
  const outside = spec
    .at('ports')
    .items()
    .find(({ value: { nodePort = 30_000 } }) => nodePort < 30_000 || nodePort > 32_767);
  if (outside && (type === 'NodePort' || type === 'LoadBalancer')) {
    outside.at('nodePort').invalid('provided port is not in the valid range. The range of valid ports is 30000-32767');
    return;
  }
  const addresses = spec.at('clusterIPs');
  const first = spec.at('clusterIP').named(`${addresses.name}[0]`);
  if (old?.spec?.clusterIP && clusterIP && type !== 'ExternalName' && clusterIP !== old.spec.clusterIP) {
    first.showing(addresses.value).invalid('may not change once set');
  }
  if (clusterIP !== 'None' && type !== 'ExternalName') spec.at('ports').mustBeSet();
  if (clusterIP === 'None' && (type === 'NodePort' || type === 'LoadBalancer'))
    first.invalid(`may not be set to 'None' for ${type} services`);
  if (type === 'ExternalName') {
    for (const key of ['clusterIPs', 'ipFamilies', 'ipFamilyPolicy'] as const) {
      spec.at(key).ifSet((field) => field.forbidden('may not be set for ExternalName services'));
    }
    spec.at('externalName').showing(spec.value?.externalName?.replace(/\.$/, '')).mustBeSetAndMatch(dnsSubdomain);
  }
  checkPorts(spec);
  checkLabels(spec.at('selector'));
  spec.at('sessionAffinity').mustBeOneOf('ClientIP', 'None');
  const timeout = spec.at('sessionAffinityConfig').at('clientIP').at('timeoutSeconds');
  timeout.mustBeBetween(1, 86_400, 'must be greater than 0 and less than 86400');
  if (clusterIP && clusterIP !== 'None') first.mustMatch(ipAddress);
  spec.at('ipFamilyPolicy').mayBeOneOf('PreferDualStack', 'RequireDualStack', 'SingleStack');
  for (const address of spec.at('externalIPs').items()) address.mustMatch(ipAddress);
  spec.at('type').mustBeOneOf('ClusterIP', 'ExternalName', 'LoadBalancer', 'NodePort');
  checkNodePorts(spec);
  const ranges = spec.at('loadBalancerSourceRanges').named('spec.LoadBalancerSourceRanges');
  for (const field of type === 'LoadBalancer'
    ? []
    : [ranges, spec.at('allocateLoadBalancerNodePorts'), spec.at('loadBalancerClass')]) {
    if (field.isSet) field.forbidden(ONLY_LOAD_BALANCER);
  }
  for (const range of ranges.items()) range.showing(range.value.trim()).mustMatch(cidr);
  const policy = spec.at('externalTrafficPolicy');
  if (type === 'NodePort' || type === 'LoadBalancer' || (type === 'ClusterIP' && externalIPs))
    policy.mustBeOneOf('Cluster', 'Local');
  else if (policy.isSet) policy.invalid('may only be set for externally-accessible services');
  if (type !== 'LoadBalancer' || policy.value !== 'Local') {
    spec
      .at('healthCheckNodePort')
      .ifSet((port) =>
        port.invalid("may only be set when `type` is 'LoadBalancer' and `externalTrafficPolicy` is 'Local'"),
      );
  }
  spec.at('internalTrafficPolicy').mayBeOneOf('Cluster', 'Local');
  if (type === 'LoadBalancer' && old?.spec?.type === type) {
    spec.at('loadBalancerClass').mustEqual(old.spec.loadBalancerClass, 'may not change once set');
  }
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
    port.at('appProtocol').ifSet((protocol) => protocol.mustMatch(qualifiedName));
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
