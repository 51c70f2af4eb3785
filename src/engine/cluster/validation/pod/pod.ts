// kubernetes: pkg/apis/core/validation/validation.go, ValidatePodSpec and ValidatePodUpdate.
import type { Container, Pod, PodSpec, PodTemplateSpec } from 'kubernetes-types/core/v1.d.ts';
import { sameJson } from '../../api/object.ts';
import type { Field } from '../field.ts';
import { checkAnnotations, checkLabels } from '../metadata.ts';
import { dnsLabel, dnsSubdomain, ipAddress } from '../syntax.ts';
import { checkContainers, checkUserAndProfiles, LARGEST_ID } from './containers.ts';
import { checkAffinity, checkTolerations, checkTopologySpread } from './scheduling.ts';
import { checkVolumes } from './volumes.ts';

export function checkTemplate(template: Field<PodTemplateSpec | undefined>): void {
  const metadata = template.at('metadata').named(template.name);
  checkLabels(metadata.at('labels'));
  checkAnnotations(metadata.at('annotations'));
  checkPodSpec(template.at('spec'));
  template
    .at('spec')
    .at('ephemeralContainers')
    .ifSet((field) => field.forbidden('ephemeral containers not allowed in pod template'));
}

function checkPodSpec(spec: Field<PodSpec | undefined>): void {
  checkContainers(spec, checkVolumes(spec.at('volumes')));
  for (const container of spec.value?.hostNetwork ? spec.at('containers').items() : []) {
    for (const port of container
      .at('ports')
      .items()
      .filter(({ value }) => value.hostPort)) {
      port.at('hostPort').mustEqual(port.value.containerPort, 'must match `containerPort` when `hostNetwork` is true');
    }
  }
  spec.at('restartPolicy').mustBeOneOf('Always', 'OnFailure', 'Never');
  spec.at('dnsPolicy').mustBeOneOf('ClusterFirstWithHostNet', 'ClusterFirst', 'Default', 'None');
  checkLabels(spec.at('nodeSelector'));
  const context = spec.at('securityContext');
  for (const group of [context.at('fsGroup'), ...context.at('supplementalGroups').items()])
    group.mustBeBetween(0, LARGEST_ID);
  if (spec.value?.hostPID && spec.value.shareProcessNamespace) {
    spec
      .at('shareProcessNamespace')
      .named(`${context.name}.shareProcessNamespace`)
      .invalid('ShareProcessNamespace and HostPID cannot both be enabled');
  }
  context.at('fsGroupChangePolicy').mayBeOneOf('Always', 'OnRootMismatch');
  checkUserAndProfiles(context);
  checkAffinity(spec.at('affinity'));
  checkDnsConfig(spec);
  checkTopologySpread(spec.at('topologySpreadConstraints'));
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
    spec.at(key).ifSet((name) => name.mustMatch(dnsSubdomain));
  spec.at('preemptionPolicy').mayBeOneOf('PreemptLowerPriority', 'Never');
  spec.at('os').ifSet((os) => os.showing(os.value.name).mustBeOneOf('linux', 'windows'));
}

function checkDnsConfig(spec: Field<PodSpec | undefined>): void {
  const config = spec.at('dnsConfig');
  const servers = config.at('nameservers');
  if (spec.value?.dnsPolicy === 'None' && config.mustBeSet('must provide `dnsConfig` when `dnsPolicy` is None')) {
    servers.mustBeSet('must provide at least one DNS nameserver when `dnsPolicy` is None');
  }
  if (servers.items().length > 3) servers.invalid('must not have more than 3 nameservers');
  for (const server of servers.items()) server.mustMatch(ipAddress);
  for (const option of config.at('options').items())
    option.at('name').named(option.name).mustBeSet('must not be empty');
}

const UPDATABLE = [
  '`spec.containers[*].image`',
  '`spec.initContainers[*].image`',
  '`spec.activeDeadlineSeconds`',
  '`spec.tolerations` (only additions to existing tolerations)',
  '`spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it was previously negative)',
];

export function checkPod(pod: Field<Pod>, old: Pod | undefined): void {
  const spec = pod.at('spec');
  checkPodSpec(spec);
  for (const container of [...spec.at('containers').items(), ...spec.at('initContainers').items()]) {
    const image = container.at('image');
    if (image.value !== image.value?.trim()) image.invalid('must not have leading or trailing whitespace');
  }
  if (!old?.spec) {
    spec
      .at('ephemeralContainers')
      .ifSet((field) => field.forbidden('cannot be set on create; use the ephemeralcontainers updates instead'));
    return;
  }
  const resized = (['containers', 'initContainers'] as const).find(
    (key) => spec.at(key).items().length !== (old.spec?.[key]?.length ?? 0),
  );
  if (resized) {
    spec.at(resized).forbidden('pod updates may not add or remove containers');
    return;
  }
  const isKept = (toleration: object): boolean =>
    spec
      .at('tolerations')
      .items()
      .some(({ value }) => sameJson({ ...value, tolerationSeconds: 0 }, { ...toleration, tolerationSeconds: 0 }));
  if (!(old.spec.tolerations ?? []).every(isKept)) {
    spec.at('tolerations').forbidden('existing toleration can not be modified except its tolerationSeconds');
  }
  spec.mustNotDiffer(
    fixedPart(spec.value),
    fixedPart(old.spec),
    `pod updates may not change fields other than ${UPDATABLE.join(',')}`,
  );
}

function fixedPart(spec: PodSpec | undefined): object {
  const withoutImages = (containers?: Container[]): object[] | undefined =>
    containers?.map((container) => ({ ...container, image: '' }));
  const containers = {
    containers: withoutImages(spec?.containers),
    initContainers: withoutImages(spec?.initContainers),
  };
  return { ...spec, ...containers, activeDeadlineSeconds: 0, tolerations: [], schedulingGates: [] };
}
