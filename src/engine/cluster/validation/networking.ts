// kubernetes: pkg/apis/networking/validation/validation.go.
import type {
  HTTPIngressPath,
  Ingress,
  IngressBackend,
  IPBlock,
  NetworkPolicy,
  NetworkPolicyPeer,
  NetworkPolicyPort,
} from 'kubernetes-types/networking/v1.d.ts';
import { contains, parseCidr, parseIp } from '../api/address.ts';
import type { Field } from './field.ts';
import { checkSelector } from './metadata.ts';
import { checkPort, cidr, dns1035Label, dnsSubdomain, pathSegment, portName, wildcardSubdomain } from './syntax.ts';

const host = (text: string): readonly string[] => (text.includes('*') ? wildcardSubdomain : dnsSubdomain)(text);

export function checkIngress(ingress: Field<Ingress>, old: Ingress | undefined): void {
  const spec = ingress.at('spec');
  if (!spec.value?.rules && !spec.value?.defaultBackend)
    spec.showing(null).invalid('either `defaultBackend` or `rules` must be specified');
  spec.at('defaultBackend').ifSet(checkBackend);
  for (const rule of spec.at('rules').items()) {
    if (parseIp(rule.value.host ?? '')) rule.at('host').invalid('must be a DNS name, not an IP address');
    rule.at('host').ifSet((name) => name.mustMatch(host));
    rule.at('http').ifSet((http) => http.at('paths').mustBeSet());
    for (const path of rule.at('http').at('paths').items()) checkPath(path);
  }
  for (const tls of spec.at('tls').items()) {
    for (const name of tls.at('hosts').items()) name.mustMatch(host);
    tls.at('secretName').ifSet((name) => name.mustMatch(dnsSubdomain));
  }
  const className = spec.at('ingressClassName');
  if (className.value === undefined) return;
  className.mustMatch(dnsSubdomain);
  const annotation = ingress.at('metadata').at('annotations').entry('kubernetes.io/ingress.class');
  if (!old && annotation.value !== undefined) {
    annotation
      .named('annotations.kubernetes.io/ingress.class')
      .mustEqual(className.value, 'must match `ingressClassName` when both are specified');
  }
}

function checkPath(entry: Field<HTTPIngressPath>): void {
  if (typeof entry.value.pathType !== 'string') {
    entry.at('pathType').required('pathType must be specified');
    return;
  }
  const { path = '', pathType } = entry.value;
  const field = entry.at('path').showing(path);
  const isLiteral = pathType === 'Exact' || pathType === 'Prefix';
  if (!path.startsWith('/') && (isLiteral || (pathType === 'ImplementationSpecific' && path)))
    field.invalid('must be an absolute path');
  for (const part of isLiteral ? ['//', '/./', '/../', '%2f', '%2F'] : [])
    if (path.includes(part)) field.invalid(`must not contain '${part}'`);
  for (const end of isLiteral ? ['/..', '/.'] : []) if (path.endsWith(end)) field.invalid(`cannot end with '${end}'`);
  entry.at('pathType').mustBeOneOf('Exact', 'ImplementationSpecific', 'Prefix');
  checkBackend(entry.at('backend'));
}

function checkBackend(backend: Field<IngressBackend | undefined>): void {
  const service = backend.at('service');
  const whole = backend.showing('');
  if (service.isSet === backend.at('resource').isSet) {
    whole.invalid(
      service.isSet ? 'cannot set both resource and service backends' : 'resource or service backend is required',
    );
  } else if (service.isSet) {
    service.at('name').mustBeSetAndMatch(dns1035Label);
    const [name, number] = [service.at('port').at('name'), service.at('port').at('number')];
    if (name.isSet && number.isSet) whole.invalid('cannot set both port name & port number');
    else if (name.isSet) name.mustMatch(portName);
    else if (number.isSet) checkPort(number);
    else backend.required('port name or number is required');
  } else {
    const resource = backend.at('resource');
    resource.at('apiGroup').ifGiven((group) => group.mustMatch(dnsSubdomain));
    for (const key of ['kind', 'name'] as const) resource.at(key).mustBeSetAndMatch(pathSegment);
  }
}

export function checkNetworkPolicy(policy: Field<NetworkPolicy>): void {
  const spec = policy.at('spec');
  checkSelector(spec.at('podSelector'));
  for (const rule of spec.at('ingress').items()) checkRule(rule.at('ports'), rule.at('from'));
  for (const rule of spec.at('egress').items()) checkRule(rule.at('ports'), rule.at('to'));
  const types = spec.at('policyTypes');
  if (types.items().length > 2) types.invalid('may not specify more than two policyTypes');
  else for (const type of types.items()) type.mustBeOneOf('Ingress', 'Egress');
}

function checkRule(ports: Field<NetworkPolicyPort[] | undefined>, peers: Field<NetworkPolicyPeer[] | undefined>): void {
  for (const entry of ports.items()) {
    const { port } = entry.value;
    const end = entry.at('endPort');
    entry.at('protocol').mustBeOneOf('TCP', 'UDP', 'SCTP');
    if (port !== undefined) checkPort(entry.at('port'));
    if (!end.isSet) continue;
    if (typeof port !== 'number')
      end.invalid(`may not be specified when \`port\` is ${port !== undefined ? 'non-numeric' : 'not specified'}`);
    else {
      if ((end.value as number) < port) end.showing(port).invalid('must be greater than or equal to `port`');
      checkPort(end);
    }
  }
  for (const peer of peers.items()) {
    checkSelector(peer.at('podSelector'));
    checkSelector(peer.at('namespaceSelector'));
    peer.at('ipBlock').ifSet(checkIpBlock);
    if (peer.keys().length === 0) peer.required('must specify a peer');
    else if (peer.keys().length > 1 && peer.value.ipBlock)
      peer.forbidden('may not specify both ipBlock and another peer');
  }
}

function checkIpBlock(block: Field<IPBlock>): void {
  block.at('cidr').mustBeSetAndMatch(cidr);
  const outer = parseCidr(block.value.cidr);
  for (const range of outer ? block.at('except').items() : []) {
    const inner = parseCidr(range.value);
    range.mustMatch(cidr);
    if (outer && inner && (!contains(outer, inner) || inner.hostBits >= outer.hostBits))
      range.invalid('must be a strict subset of `cidr`');
  }
}
