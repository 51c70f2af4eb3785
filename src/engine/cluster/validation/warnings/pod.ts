// What the server accepts in a Pod or a template, and warns about (kubernetes: pkg/api/pod/warnings.go).
import type { Container, ContainerPort, PodSpec, PodTemplateSpec, Volume } from 'kubernetes-types/core/v1.d.ts';
import { goQuote } from '../../../go-format.ts';
import { groupBy } from '../../../group.ts';
import { PREFERRED, REQUIRED } from '../../api/pod-spec.ts';
import type { Field } from '../field.ts';
import { APP_ARMOR_ANNOTATION, containerFields } from '../pod/security.ts';
import { labelValue } from '../syntax.ts';
import { type Warn, warnOfFractionalBytes, warnOfNodeLabel } from './warn.ts';

type Spec = Field<PodSpec | undefined>;

const MATCHES_NOTHING = 'a null labelSelector results in matching no pod';
const USE_SECCOMP_FIELD = 'non-functional in v1.27+; use the "seccompProfile" field instead';

/** The minor versions in which each source was deprecated, and stopped working. */
const OLD_VOLUMES: Partial<Record<keyof Volume, readonly number[]>> = {
  photonPersistentDisk: [11, 16],
  gitRepo: [11],
  scaleIO: [16, 22],
  flocker: [22, 25],
  storageos: [22, 25],
  quobyte: [22, 25],
  glusterfs: [25, 26],
  cephfs: [28, 31],
  rbd: [28, 31],
};

export function warnOfPod(pod: Field<PodTemplateSpec | undefined>, warn: Warn): void {
  const spec = pod.at('spec');
  const annotation = (key: string): Field<string | undefined> => pod.at('metadata').at('annotations').entry(key);
  const warnOfAnnotation = (key: string, text: string): void => annotation(key).ifGiven((field) => warn(field, text));
  warnOfNodeChoice(spec, warn);
  warnOfAnnotation(
    'scheduler.alpha.kubernetes.io/critical-pod',
    'non-functional in v1.16+; use the "priorityClassName" field instead',
  );
  for (const volume of spec.at('volumes').items()) warnOfVolume(volume, warn);
  warnOfRepeats(
    spec
      .at('hostAliases')
      .items()
      .map((alias) => alias.at('ip')),
    'ip',
    warn,
  );
  const secrets = spec
    .at('imagePullSecrets')
    .items()
    .map((secret) => secret.at('name'));
  warnOfRepeats(secrets, 'name', warn);
  for (const name of secrets) if (!name.isSet) warn(name, 'invalid empty name ""');
  if (!spec.value?.securityContext?.seccompProfile)
    warnOfAnnotation('seccomp.security.alpha.kubernetes.io/pod', USE_SECCOMP_FIELD);
  for (const container of containerFields(spec)) {
    const { name, securityContext } = container.value;
    if (!securityContext?.seccompProfile)
      warnOfAnnotation(`container.seccomp.security.alpha.kubernetes.io/${name}`, USE_SECCOMP_FIELD);
    if (!securityContext?.appArmorProfile)
      warnOfAnnotation(APP_ARMOR_ANNOTATION + name, 'deprecated since v1.30; use the "appArmorProfile" field instead');
    warnOfContainer(container, warn);
  }
  warnOfPorts(
    containerFields(spec).flatMap((container) => container.at('ports').items()),
    warn,
  );
  const grace = spec.at('terminationGracePeriodSeconds');
  if ((grace.value ?? 0) < 0) warn(grace, 'must be >= 0; negative values are invalid and will be treated as 1');
  for (const pods of [spec.at('affinity').at('podAffinity'), spec.at('affinity').at('podAntiAffinity')]) {
    const terms = [
      ...pods.at(REQUIRED).items(),
      ...pods
        .at(PREFERRED)
        .items()
        .map((term) => term.at('podAffinityTerm')),
    ];
    for (const term of terms) if (!term.value?.labelSelector) warn(term.at('labelSelector'), MATCHES_NOTHING);
  }
}

function warnOfNodeChoice(spec: Spec, warn: Warn): void {
  const selector = spec.at('nodeSelector');
  for (const key of selector.keys()) warnOfNodeLabel(selector.entry(key).showing(key), warn, '');
  const nodes = spec.at('affinity').at('nodeAffinity');
  const terms = [
    ...nodes.at(REQUIRED).at('nodeSelectorTerms').items(),
    ...nodes
      .at(PREFERRED)
      .items()
      .map((term) => term.at('preference')),
  ];
  for (const requirement of terms.flatMap((term) => term.at('matchExpressions').items())) {
    warnOfNodeLabel(requirement.at('key'), warn);
    for (const value of requirement.at('values').items())
      for (const problem of labelValue(value.value)) warn(value, `${value.value} is invalid, ${problem}`);
  }
  for (const constraint of spec.at('topologySpreadConstraints').items()) {
    warnOfNodeLabel(constraint.at('topologyKey'), warn);
    if (!constraint.value.labelSelector) warn(constraint.at('labelSelector'), MATCHES_NOTHING);
  }
}

function warnOfVolume(volume: Field<Volume>, warn: Warn): void {
  for (const [source, [deprecated, removed]] of Object.entries(OLD_VOLUMES)) {
    const text = `deprecated in v1.${deprecated}${removed ? `, non-functional in v1.${removed}+` : ''}`;
    volume.at(source as keyof Volume).ifSet((field) => warn(field, text));
  }
  warnOfFractionalBytes(
    volume.at('ephemeral').at('volumeClaimTemplate').at('spec').at('resources').at('requests').entry('storage'),
    warn,
  );
  for (const source of volume.at('projected').at('sources').items()) {
    if (source.keys().length === 0)
      warn(source.named(''), `volume ${goQuote(volume.value.name)} (Projected) has no sources provided`);
  }
}

function warnOfRepeats(fields: readonly Field<string | undefined>[], noun: string, warn: Warn): void {
  const seen = new Set<unknown>();
  for (const field of fields) {
    if (seen.has(field.value)) warn(field, `duplicate ${noun} ${goQuote(field.value ?? '')}`);
    seen.add(field.value);
  }
}

function warnOfContainer(container: Field<Container>, warn: Warn): void {
  for (const name of ['memory', 'ephemeral-storage']) {
    for (const side of ['limits', 'requests'] as const)
      warnOfFractionalBytes(container.at('resources').at(side).entry(name), warn);
  }
  const names = new Set<string>();
  for (const variable of container.at('env').items()) {
    const { name, value } = variable.value;
    const isExtended = value?.includes(`$(${name})`) && value !== `$(${name})`;
    if (names.has(name) && !isExtended)
      warn(variable, `hides previous definition of ${goQuote(name)}, which may be dropped when using apply`);
    names.add(name);
  }
}

function warnOfPorts(ports: readonly Field<ContainerPort>[], warn: Warn): void {
  const numberOf = ({ value }: Field<ContainerPort>): string => `${value.containerPort}/${value.protocol}`;
  const byNumber = groupBy(ports, numberOf);
  const byName = groupBy(ports, ({ value }) => value.name ?? '');
  for (const port of ports) {
    const { name = '', hostIP = '', hostPort = 0, containerPort, protocol } = port.value;
    if (hostIP && !hostPort)
      warn(
        port,
        `hostIP set without hostPort: {Name:${name} HostPort:0 ContainerPort:${containerPort} Protocol:${protocol} HostIP:${hostIP}}`,
      );
    const same = byNumber.get(numberOf(port)) ?? [];
    for (const other of same.slice(0, Math.min(same.indexOf(port), MOST_COMPARED))) {
      const clash = clashOf(port.value, other.value);
      if (clash) warn(port, `${clash} port definition with ${other.name}`);
    }
    const first = name && byName.get(name)?.[0];
    if (first && first !== port)
      warn(
        port,
        `duplicate port name ${goQuote(name)} with ${first.name}, services and probes that select ports by name will use ${first.name}`,
      );
  }
}

/** Keeps the number of warnings linear in the number of ports. */
const MOST_COMPARED = 10;

function clashOf(a: ContainerPort, b: ContainerPort): string | undefined {
  if (a.hostIP === b.hostIP && a.hostPort === b.hostPort) return 'duplicate';
  if (!a.hostPort || !b.hostPort) return 'overlapping';
  return a.hostPort === b.hostPort && !a.hostIP !== !b.hostIP ? 'dangerously ambiguous' : undefined;
}
