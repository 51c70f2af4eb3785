// kubernetes: ValidatePersistentVolumeClaimUpdate in pkg/apis/core/validation, and pkg/apis/storage/validation.
import type { PersistentVolumeClaim } from 'kubernetes-types/core/v1.d.ts';
import type { StorageClass } from 'kubernetes-types/storage/v1.d.ts';
import { nanosOf } from '../api/quantity.ts';
import { checkClaimSpec } from './claim-spec.ts';
import type { Field } from './field.ts';
import { qualifiedName } from './syntax.ts';

export function checkClaim(claim: Field<PersistentVolumeClaim>, old: PersistentVolumeClaim | undefined): void {
  const spec = claim.at('spec');
  checkClaimSpec(spec);
  if (!old?.spec || !spec.value) return;
  // A volume and a class can be set once. Only a claim that is bound can grow.
  const { volumeName = spec.value.volumeName, storageClassName = spec.value.storageClassName } = old.spec;
  const { resources, volumeAttributesClassName } = old.status?.phase === 'Bound' ? spec.value : old.spec;
  const allowed = { ...old.spec, volumeName, storageClassName, resources, volumeAttributesClassName };
  spec.mustNotDiffer(
    spec.value,
    allowed,
    'spec is immutable after creation except resources.requests and volumeAttributesClassName for bound claims',
  );
  const storage = spec.at('resources').at('requests').at('storage');
  if (
    nanosOf(storage.value) < nanosOf(old.spec.resources?.requests?.storage) &&
    nanosOf(storage.value) <= nanosOf(old.status?.capacity?.storage)
  ) {
    storage.forbidden('field can not be less than status.capacity');
  }
  spec.at('volumeMode').named('volumeMode').mustEqual(old.spec.volumeMode);
}

export function checkStorageClass(storageClass: Field<StorageClass>, old: StorageClass | undefined): void {
  storageClass.at('provisioner').mustBeSetAndMatch((text) => qualifiedName(text.toLowerCase()));
  storageClass.at('reclaimPolicy').mustBeOneOf('Delete', 'Retain');
  storageClass.at('volumeBindingMode').mustBeOneOf('Immediate', 'WaitForFirstConsumer');
  if (!old) return;
  for (const key of ['parameters', 'provisioner', 'reclaimPolicy'] as const) {
    storageClass.at(key).mustNotDiffer(storageClass.value[key], old[key], `updates to ${key} are forbidden.`);
  }
  storageClass.at('volumeBindingMode').mustEqual(old.volumeBindingMode);
}
