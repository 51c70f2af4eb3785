// kubernetes: pkg/apis/core/validation/validation.go, ValidatePersistentVolumeClaimSpec.
import type { PersistentVolumeClaimSpec } from 'kubernetes-types/core/v1.d.ts';
import { nanosOf } from '../api/quantity.ts';
import type { Field } from './field.ts';
import { checkSelector } from './metadata.ts';
import { dnsSubdomain } from './syntax.ts';

export function checkClaimSpec(spec: Field<PersistentVolumeClaimSpec | undefined>): void {
  const modes = spec.at('accessModes');
  modes.mustBeSet('at least 1 access mode is required');
  checkSelector(spec.at('selector'));
  for (const mode of modes.items()) {
    mode.named(modes.name).mustBeOneOf('ReadOnlyMany', 'ReadWriteMany', 'ReadWriteOnce', 'ReadWriteOncePod');
  }
  if (
    modes.value?.includes('ReadWriteOncePod') &&
    modes.value.some((mode) => /^Read(OnlyMany|WriteMany|WriteOnce)$/.test(mode))
  ) {
    modes.forbidden('may not use ReadWriteOncePod with other access modes');
  }
  const storage = spec.at('resources').at('requests').entry('storage').named(`${spec.name}.resources[storage]`);
  if (storage.mustBeSet() && nanosOf(storage.value) <= 0n) storage.invalid('must be greater than zero');
  spec.at('storageClassName').ifSet((name) => name.mustMatch(dnsSubdomain));
  spec.at('volumeMode').mayBeOneOf('Block', 'Filesystem');
}
