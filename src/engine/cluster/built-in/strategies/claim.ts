// kubernetes: pkg/api/persistentvolumeclaim/util.go, and the admission plugins in plugin/pkg/admission/storage.
import type { PersistentVolumeClaim, PersistentVolumeClaimSpec } from 'kubernetes-types/core/v1.d.ts';
import type { StorageClass } from 'kubernetes-types/storage/v1.d.ts';
import type { ClusterState } from '../../api/kind.ts';
import { nanosOf } from '../../api/quantity.ts';
import { notAdmitted } from '../../api/refusal.ts';
import { fill } from '../defaults/fill.ts';

const DEFAULT_CLASS = 'storageclass.kubernetes.io/is-default-class';
const CLASS_ANNOTATION = 'volume.beta.kubernetes.io/storage-class';

export function prepareClaim(
  claim: PersistentVolumeClaim,
  old: PersistentVolumeClaim | undefined,
  cluster: ClusterState,
): void {
  const { metadata = {}, spec = {} } = claim;
  const classes = cluster.list('storage.k8s.io/v1', 'StorageClass') as readonly object[] as StorageClass[];
  settleDataSource(spec, old?.spec);
  if (!old) {
    metadata.finalizers = [...new Set([...(metadata.finalizers ?? []), 'kubernetes.io/pvc-protection'])];
    const preset = classes.findLast((one) => one.metadata?.annotations?.[DEFAULT_CLASS] === 'true');
    if (metadata.annotations?.[CLASS_ANNOTATION] === undefined) spec.storageClassName ??= preset?.metadata?.name;
    return;
  }
  const grows = nanosOf(spec.resources?.requests?.storage) > nanosOf(old.spec?.resources?.requests?.storage);
  const mayGrow = classes.some((one) => one.metadata?.name === spec.storageClassName && one.allowVolumeExpansion);
  // The plugin runs after validation, which refuses any change to a claim that is not bound.
  if (!grows || mayGrow || old.status?.phase !== 'Bound') return;
  const why =
    'only dynamically provisioned pvc can be resized and the storageclass that provisions the pvc must support resize';
  throw notAdmitted('persistentvolumeclaims', metadata, ['spec', 'resources', 'requests', 'storage'], why);
}

/** The two fields mirror each other. The older one, given alone, is dropped unless it names a claim or a snapshot. */
function settleDataSource(spec: PersistentVolumeClaimSpec, old: PersistentVolumeClaimSpec | undefined): void {
  if (spec.dataSourceRef?.namespace && !old?.dataSourceRef) spec.dataSourceRef = undefined;
  const { apiGroup, kind } = spec.dataSource ?? {};
  const isKnown = ['/PersistentVolumeClaim', 'snapshot.storage.k8s.io/VolumeSnapshot'].includes(
    `${apiGroup ?? ''}/${kind}`,
  );
  if (!isKnown && !spec.dataSourceRef && !old?.dataSource) spec.dataSource = undefined;
  if (!spec.dataSourceRef?.namespace) fill(spec, { dataSource: spec.dataSourceRef, dataSourceRef: spec.dataSource });
}
