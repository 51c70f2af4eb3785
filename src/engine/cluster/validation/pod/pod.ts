// kubernetes: pkg/apis/core/validation/validation.go, ValidatePodSpec and ValidatePodCreate.
import type { Pod, PodSpec, PodTemplateSpec, Volume } from 'kubernetes-types/core/v1.d.ts';
import type { ObjectMeta } from 'kubernetes-types/meta/v1.d.ts';
import type { Field } from '../field.ts';
import { checkAnnotations, checkLabels } from '../metadata.ts';
import { dnsLabel, dnsSubdomain, ipAddress, qualifiedName, searchDomain } from '../syntax.ts';
import { checkContainers } from './containers.ts';
import { checkPodResources, checkResources } from './resources.ts';
import { checkAffinity, checkTolerations, checkTopologySpread } from './scheduling.ts';
import { checkHostAccess, checkOs, checkPodSecurity, checkProfileAnnotations, LARGEST_ID } from './security.ts';
import { checkPodUpdate } from './update.ts';
import { checkVolumes } from './volumes.ts';

type Spec = Field<PodSpec | undefined>;

/** `claims` are the volumes that a StatefulSet adds. */
export function checkTemplate(
  template: Field<PodTemplateSpec | undefined>,
  claims: readonly Field<Volume>[] = [],
): void {
  const metadata = template.at('metadata').named(template.name);
  checkLabels(metadata.at('labels'));
  checkAnnotations(metadata.at('annotations'));
  checkPodAnnotations(metadata, template.at('spec'));
  checkPodSpec(template.at('spec'), claims);
  template.at('spec').at('ephemeralContainers').mustNotBeSet('ephemeral containers not allowed in pod template');
}

function checkPodAnnotations(metadata: Field<ObjectMeta | undefined>, spec: Spec): void {
  const cost = metadata.at('annotations').entry('controller.kubernetes.io/pod-deletion-cost');
  if (!/^(0|-\d+|[1-9]\d*)$/.test(cost.value ?? '0') || Math.abs(Number(cost.value)) > LARGEST_ID)
    cost.invalid('must be a 32bit integer');
  checkProfileAnnotations(metadata.at('annotations'), spec.value);
}

function checkPodSpec(spec: Spec, claims: readonly Field<Volume>[] = []): void {
  const volumes = checkVolumes(spec.at('volumes'), claims);
  checkResourceClaims(spec.at('resourceClaims'));
  checkContainers(spec, volumes);
  checkPodResources(spec);
  for (const container of spec.value?.hostNetwork ? spec.at('containers').items() : []) {
    for (const port of container.at('ports').items()) {
      port
        .at('hostPort')
        .ifSet((host) =>
          host.mustEqual(port.value.containerPort, 'must match `containerPort` when `hostNetwork` is true'),
        );
    }
  }
  spec.at('restartPolicy').mustBeOneOf('Always', 'OnFailure', 'Never');
  spec.at('dnsPolicy').mustBeOneOf('ClusterFirstWithHostNet', 'ClusterFirst', 'Default', 'None');
  checkLabels(spec.at('nodeSelector'));
  checkPodSecurity(spec);
  checkAffinity(spec.at('affinity'));
  checkDnsConfig(spec);
  for (const gate of spec.at('readinessGates').items()) gate.at('conditionType').mustMatch(qualifiedName);
  const gates = new Set<unknown>();
  for (const gate of spec.at('schedulingGates').items()) {
    gate.at('name').named(gate.name).mustMatch(qualifiedName);
    gate.at('name').named(gate.name).mustBeNew(gates);
  }
  checkTopologySpread(spec.at('topologySpreadConstraints'));
  checkHostAccess(spec);
  for (const key of ['serviceAccountName', 'nodeName'] as const)
    spec.at(key).ifSet((name) => name.mustMatch(dnsSubdomain));
  spec.at('activeDeadlineSeconds').mustBeBetween(1, LARGEST_ID);
  for (const key of ['hostname', 'subdomain'] as const) spec.at(key).ifSet((name) => name.mustMatch(dnsLabel));
  checkTolerations(spec.at('tolerations'));
  for (const alias of spec.at('hostAliases').items()) {
    alias.at('ip').mustMatch(ipAddress);
    for (const name of alias.at('hostnames').items()) name.mustMatch(dnsSubdomain);
  }
  for (const key of ['priorityClassName', 'runtimeClassName'] as const)
    spec.at(key).ifGiven((name) => name.mustMatch(dnsSubdomain));
  spec
    .at('preemptionPolicy')
    .ifGiven((policy) => policy.mustBeSet() && policy.mustBeOneOf('PreemptLowerPriority', 'Never'));
  spec.at('overhead').ifSet((overhead) => checkResources(overhead.showing({ limits: overhead.value }), []));
  checkOs(spec);
}

function checkResourceClaims(claims: Field<PodSpec['resourceClaims']>): void {
  const names = new Set<unknown>();
  for (const claim of claims.items()) {
    if (claim.at('name').mustBeSet() && claim.passes(() => claim.at('name').mustBeNew(names)))
      claim.at('name').mustMatch(dnsLabel);
    const sources = [claim.at('resourceClaimName'), claim.at('resourceClaimTemplateName')].filter(
      ({ value }) => value !== undefined,
    );
    if (sources.length > 1)
      claim.invalid('at most one of `resourceClaimName` or `resourceClaimTemplateName` may be specified');
    if (sources.length === 0) claim.invalid('must specify one of: `resourceClaimName`, `resourceClaimTemplateName`');
    for (const source of sources) source.mustMatch(dnsSubdomain);
  }
}

function checkDnsConfig(spec: Field<PodSpec | undefined>): void {
  const config = spec.at('dnsConfig');
  const servers = config.at('nameservers');
  if (spec.value?.dnsPolicy === 'None' && config.mustBeSet('must provide `dnsConfig` when `dnsPolicy` is None')) {
    servers.mustBeSet('must provide at least one DNS nameserver when `dnsPolicy` is None');
  }
  if (servers.items().length > 3) servers.invalid('must not have more than 3 nameservers');
  for (const server of servers.items()) server.mustMatch(ipAddress);
  const searches = config.at('searches');
  if (searches.items().length > 32) searches.invalid('must not have more than 32 search paths');
  for (const domain of searches.items())
    if (domain.value !== '.') domain.showing(domain.value.replace(/\.$/, '')).mustMatch(searchDomain);
  for (const option of config.at('options').items())
    option.at('name').named(option.name).mustBeSet('must not be empty');
}

export function checkPod(pod: Field<Pod>, old: Pod | undefined): void {
  const spec = pod.at('spec');
  checkPodAnnotations(pod.at('metadata'), spec);
  checkPodSpec(spec);
  for (const volume of spec.value?.serviceAccountName ? [] : spec.at('volumes').items()) {
    for (const source of volume.at('projected').at('sources').items()) {
      source.at('serviceAccountToken').mustNotBeSet('must not be specified when serviceAccountName is not set');
    }
  }
  for (const container of [...spec.at('containers').items(), ...spec.at('initContainers').items()]) {
    const image = container.at('image');
    if (image.value !== image.value?.trim()) image.invalid('must not have leading or trailing whitespace');
  }
  if (old?.spec) checkPodUpdate(spec, old.spec);
  else {
    spec.at('ephemeralContainers').mustNotBeSet('cannot be set on create');
    if (spec.value?.schedulingGates)
      spec.at('nodeName').mustNotBeSet('cannot be set until all schedulingGates have been cleared');
  }
}
