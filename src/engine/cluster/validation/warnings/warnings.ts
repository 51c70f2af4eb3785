// What the server accepts, and warns about (kubernetes: WarningsOnCreate and WarningsOnUpdate in pkg/registry/*/*/strategy.go).
import type { Deployment, StatefulSet } from 'kubernetes-types/apps/v1.d.ts';
import type { CronJob } from 'kubernetes-types/batch/v1.d.ts';
import type { PersistentVolumeClaim, Pod, Secret, Service } from 'kubernetes-types/core/v1.d.ts';
import type { ObjectMeta } from 'kubernetes-types/meta/v1.d.ts';
import type { Ingress, NetworkPolicy } from 'kubernetes-types/networking/v1.d.ts';
import { parseCidr } from '../../api/address.ts';
import type { ServerWarning } from '../../api/field-error.ts';
import { type KubeObject, sameJson } from '../../api/object.ts';
import { isHeadless } from '../../api/service-spec.ts';
import { Field } from '../field.ts';
import { TOPOLOGY_HINTS } from '../service.ts';
import { dnsLabel } from '../syntax.ts';
import { warnOfPod } from './pod.ts';
import { type Warn, warnOfFractionalBytes } from './warn.ts';

const POD_NAMES = 'Pod names and hostnames';

/** Each is given `old` for an update. */
const BY_KIND: Readonly<Record<string, (object: never, warn: Warn, old: never) => void>> = {
  Pod(pod: Field<Pod>, warn: Warn, old?: Pod) {
    if (old) return;
    warnOfName(pod.at('metadata'), "the Pod's hostname", warn);
    warnOfPod(pod, warn);
  },
  Deployment: warnOfWorkload,
  ReplicaSet: warnOfWorkload,
  DaemonSet: warnOfWorkload,
  Job: warnOfWorkload,
  StatefulSet(set: Field<StatefulSet>, warn: Warn, old?: StatefulSet) {
    warnOfWorkload(set as Field<Deployment>, warn, old as Deployment);
    const limit = set.at('spec').at('revisionHistoryLimit');
    if ((limit.value ?? 0) < 0)
      warn(limit, 'a negative value retains all historical revisions; a value >= 0 is recommended');
  },
  CronJob(job: Field<CronJob>, warn: Warn, old?: CronJob) {
    if (!old) warnOfName(job.at('metadata'), POD_NAMES, warn);
    if (!sameJson(job.value.spec, old?.spec))
      warnOfPod(job.at('spec').at('jobTemplate').at('spec').at('template'), warn);
  },
  /** kubernetes: pkg/api/service/warnings.go. */
  Service(service: Field<Service>, warn: Warn) {
    const spec = service.at('spec');
    const ignored = (field: Field<unknown>, when: string): void =>
      warn(field.named(''), `${field.name} is ignored ${when}`);
    service
      .at('metadata')
      .at('annotations')
      .entry(TOPOLOGY_HINTS)
      .ifGiven((hints) =>
        warn(
          hints.named(''),
          `annotation ${TOPOLOGY_HINTS} is deprecated, please use service.kubernetes.io/topology-mode instead`,
        ),
      );
    if (isHeadless(spec.value ?? {})) {
      for (const key of ['loadBalancerIP', 'externalIPs'] as const)
        spec.at(key).ifSet((field) => ignored(field, 'for headless services'));
      if (spec.value?.sessionAffinity !== 'None')
        ignored(spec.at('sessionAffinity').named('spec.SessionAffinity'), 'for headless services');
    }
    if (spec.value?.type === 'ExternalName')
      spec.at('externalIPs').ifSet((field) => ignored(field, 'when spec.type is "ExternalName"'));
    else spec.at('externalName').ifSet((field) => ignored(field, 'when spec.type is not "ExternalName"'));
    for (const range of spec.at('loadBalancerSourceRanges').items()) warnOfRange(range, warn);
  },
  Endpoints(endpoints: Field<unknown>, warn: Warn) {
    warn(endpoints, 'v1 Endpoints is deprecated in v1.33+; use discovery.k8s.io/v1 EndpointSlice');
  },
  Ingress(ingress: Field<Ingress>, warn: Warn, old?: Ingress) {
    const annotation = ingress.at('metadata').at('annotations').entry('kubernetes.io/ingress.class');
    if (old || annotation.value === undefined || ingress.value.spec?.ingressClassName !== undefined) return;
    warn(
      annotation.named(''),
      `annotation "kubernetes.io/ingress.class" is deprecated, please use 'spec.ingressClassName' instead`,
    );
  },
  NetworkPolicy(policy: Field<NetworkPolicy>, warn: Warn) {
    const spec = policy.at('spec');
    const peers = [
      ...spec
        .at('ingress')
        .items()
        .map((rule) => rule.at('from')),
      ...spec
        .at('egress')
        .items()
        .map((rule) => rule.at('to')),
    ];
    for (const block of peers.flatMap((list) => list.items()).map((peer) => peer.at('ipBlock'))) {
      for (const range of [block.at('cidr'), ...block.at('except').items()]) warnOfRange(range, warn);
    }
  },
  PersistentVolumeClaim(claim: Field<PersistentVolumeClaim>, warn: Warn) {
    const annotation = claim.at('metadata').at('annotations').entry('volume.beta.kubernetes.io/storage-class');
    annotation.ifGiven((field) => warn(field, 'deprecated since v1.8; use "storageClassName" attribute instead'));
    for (const side of ['requests', 'limits'] as const)
      warnOfFractionalBytes(claim.at('spec').at('resources').at(side).entry('storage'), warn);
  },
  /** The server also parses the certificate and the key, and warns if they do not belong together. */
  Secret(secret: Field<Secret>, warn: Warn) {
    if (secret.value.type !== 'kubernetes.io/tls') return;
    const entry = (key: string): Field<string | undefined> => secret.at('data').entry(key).named('');
    const bare = ['tls.crt', 'tls.key'].find((key) => !atob(entry(key).value ?? '').includes('-----BEGIN '));
    if (bare)
      warn(entry(bare), `tls: failed to find any PEM data in ${bare === 'tls.crt' ? 'certificate' : 'key'} input`);
  },
};

export function warningsOf(object: KubeObject, old: KubeObject | undefined): ServerWarning[] {
  const warnings: ServerWarning[] = [];
  const warn: Warn = ({ name, path }, text) => warnings.push({ text: name ? `${name}: ${text}` : text, path });
  BY_KIND[object.kind]?.(new Field(object) as never, warn, old as never);
  return warnings;
}

/** An update warns only where it counts as a new generation. */
function warnOfWorkload(workload: Field<Deployment>, warn: Warn, old?: Deployment): void {
  const { kind, metadata } = workload.value;
  if (!old && kind !== ('DaemonSet' as string)) warnOfName(workload.at('metadata'), POD_NAMES, warn);
  if (metadata?.generation !== old?.metadata?.generation) warnOfPod(workload.at('spec').at('template'), warn);
}

function warnOfName(metadata: Field<ObjectMeta | undefined>, use: string, warn: Warn): void {
  const problems = dnsLabel(metadata.value?.name ?? '');
  if (problems.length === 0) return;
  warn(
    metadata.at('name'),
    `this is used in ${use}, which can result in surprising behavior; a DNS label is recommended: [${problems.join(' ')}]`,
  );
}

/** apimachinery: pkg/util/validation/ip.go. */
function warnOfRange(field: Field<string | undefined>, warn: Warn): void {
  const range = parseCidr(field.value ?? '');
  if (range?.family !== 'IPv4') return;
  const first = (range.address >> BigInt(range.hostBits)) << BigInt(range.hostBits);
  if (first === range.address) return;
  const dotted = (address: bigint): string => [24n, 16n, 8n, 0n].map((shift) => (address >> shift) & 255n).join('.');
  const meanings = `"${dotted(first)}/${32 - range.hostBits}" or "${dotted(range.address)}/32"`;
  warn(field, `CIDR value "${field.value}" is ambiguous in this context (should be ${meanings}?)`);
}
