// kubernetes: ValidatePersistentVolumeClaimUpdate in pkg/apis/core/validation, and pkg/apis/storage/validation.
import type { PersistentVolumeClaim, TopologySelectorTerm } from 'kubernetes-types/core/v1.d.ts';
import type { StorageClass } from 'kubernetes-types/storage/v1.d.ts';
import { sameJson } from '../api/object.ts';
import { nanosOf } from '../api/quantity.ts';
import { checkClaimSpec } from './claim-spec.ts';
import type { Field } from './field.ts';
import { qualifiedName } from './syntax.ts';
import { unifiedDiff } from './unified-diff.ts';

export function checkClaim(claim: Field<PersistentVolumeClaim>, old: PersistentVolumeClaim | undefined): void {
  const spec = claim.at('spec');
  checkClaimSpec(spec);
  if (!old?.spec || !spec.value) return;
  // A volume and a class can be set once. Only a claim that is bound can grow.
  const { volumeName, storageClassName, resources, volumeAttributesClassName } = old.spec;
  const fixed = { ...spec.value };
  if (!volumeName) fixed.volumeName = volumeName;
  if (storageClassName === undefined) fixed.storageClassName = storageClassName;
  if (old.status?.phase === 'Bound') {
    const requests = { ...fixed.resources?.requests, storage: resources?.requests?.storage };
    Object.assign(fixed, { resources: { ...fixed.resources, requests }, volumeAttributesClassName });
  }
  if (!sameJson(fixed, old.spec)) {
    const rule =
      'spec is immutable after creation except resources.requests and volumeAttributesClassName for bound claims';
    spec.mustNotDiffer(fixed, old.spec, `${rule}\n${unifiedDiff(spec.internalOf(old.spec), spec.internalOf(fixed))}`);
  }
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
  storageClass.at('provisioner').showing(storageClass.value.provisioner.toLowerCase()).mustBeSetAndMatch(qualifiedName);
  storageClass.at('reclaimPolicy').mustBeOneOf('Delete', 'Retain');
  storageClass.at('volumeBindingMode').mustBeOneOf('Immediate', 'WaitForFirstConsumer');
  const parameters = storageClass.at('parameters');
  if (parameters.keys().includes('')) parameters.showing('').invalid('field can not be empty.');
  checkTopologies(storageClass.at('allowedTopologies'));
  if (!old) return;
  for (const key of ['parameters', 'provisioner', 'reclaimPolicy'] as const) {
    storageClass.at(key).mustNotDiffer(storageClass.value[key], old[key], `updates to ${key} are forbidden.`);
  }
  storageClass.at('volumeBindingMode').mustEqual(old.volumeBindingMode);
}

function checkTopologies(terms: Field<TopologySelectorTerm[] | undefined>): void {
  // The server takes an empty term for a repeat.
  const seen = new Set(['[]']);
  for (const term of terms.items()) {
    const expressions = term.at('matchLabelExpressions');
    const keys = new Set<unknown>();
    for (const expression of expressions.items()) {
      const values = new Set<unknown>();
      expression.at('values').mustBeSet();
      for (const value of expression.at('values').items()) value.mustBeNew(values);
      expression.at('key').mustMatch(qualifiedName);
      expression.at('key').mustBeNew(keys);
    }
    const byKey = new Map(expressions.value?.map(({ key, values }) => [key, [...new Set(values)].sort()]));
    const meaning = JSON.stringify([...byKey].sort());
    if (seen.has(meaning)) expressions.showing('').duplicate();
    seen.add(meaning);
  }
}
