// kubernetes: pkg/apis/core/v1/defaults.go.
import type { Container, Pod, PodSpec, Volume } from 'kubernetes-types/core/v1.d.ts';
import { constants, type Defaults, fill } from './fill.ts';

const FILE_MODE = constants({ defaultMode: 0o644 });
const RADOS = { pool: 'rbd', user: 'admin', keyring: '/etc/ceph/keyring' };

export const POD_DEFAULTS: Defaults = {
  /** These apply to a Pod, and not to a template. */
  Pod({ spec = { containers: [] } }: Pod) {
    fill(spec, { enableServiceLinks: true });
    for (const { resources, ports = [] } of [...(spec.containers ?? []), ...(spec.initContainers ?? [])]) {
      if (resources?.limits) resources.requests = { ...resources.limits, ...resources.requests };
      for (const port of spec.hostNetwork ? ports : []) fill(port, { hostPort: port.containerPort });
    }
  },
  PodSpec(spec: PodSpec) {
    fill(spec, {
      dnsPolicy: 'ClusterFirst',
      restartPolicy: 'Always',
      schedulerName: 'default-scheduler',
      securityContext: {},
      terminationGracePeriodSeconds: 30,
    });
    // The deprecated `serviceAccount` mirrors the name, and brings it back when only the name is removed (conversion.go).
    spec.serviceAccount = spec.serviceAccountName ??= spec.serviceAccount;
  },
  Container: containerDefaults,
  EphemeralContainer: containerDefaults,
  ContainerPort: constants({ protocol: 'TCP' }),
  ObjectFieldSelector: constants({ apiVersion: 'v1' }),
  Probe: constants({ timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3 }),
  HTTPGetAction: constants({ path: '/', scheme: 'HTTP' }),
  GRPCAction: constants({ service: '' }),
  Volume(volume: Volume) {
    if (Object.keys(volume).length === 1) volume.emptyDir = {};
  },
  SecretVolumeSource: FILE_MODE,
  ConfigMapVolumeSource: FILE_MODE,
  DownwardAPIVolumeSource: FILE_MODE,
  ProjectedVolumeSource: FILE_MODE,
  ServiceAccountTokenProjection: constants({ expirationSeconds: 3600 }),
  HostPathVolumeSource: constants({ type: '' }),
  ISCSIVolumeSource: constants({ iscsiInterface: 'default' }),
  RBDVolumeSource: constants(RADOS),
  AzureDiskVolumeSource: constants({ cachingMode: 'ReadWrite', kind: 'Shared', fsType: 'ext4', readOnly: false }),
  ScaleIOVolumeSource: constants({ storageMode: 'ThinProvisioned', fsType: 'xfs' }),
};

/** A reference that does not parse has no tag, and so is not pulled always (pkg/util/parsers/parsers.go). */
const LATEST_IMAGE = /^(?:[\w.-]+(?::\d+)?\/)?[a-z\d]+(?:(?:[._/]|__|-+)[a-z\d]+)*(?::latest(?:@.+)?)?$/;

function containerDefaults(container: Container): void {
  fill(container, {
    imagePullPolicy: LATEST_IMAGE.test(container.image ?? '') ? 'Always' : 'IfNotPresent',
    terminationMessagePath: '/dev/termination-log',
    terminationMessagePolicy: 'File',
  });
}
