// kubernetes: pkg/apis/core/validation/validation.go, ValidateVolumeMounts and ValidateVolumeDevices.
import type { Container, Volume, VolumeMount } from 'kubernetes-types/core/v1.d.ts';
import type { Field } from '../field.ts';
import { noParent, relativePath } from '../syntax.ts';

export function checkMounts(container: Field<Container>, volumes: ReadonlyMap<string, Volume>): void {
  const { volumeDevices = [], securityContext } = container.value;
  const mounts = container.at('volumeMounts');
  const paths = new Set<string>();
  for (const mount of mounts.items()) {
    const { name, mountPath, subPath, mountPropagation } = mount.value;
    mount.at('name').mustBeSet();
    if (!volumes.has(name)) mount.at('name').notFound();
    mount.at('mountPath').mustBeSet();
    if (paths.has(mountPath)) mount.at('mountPath').invalid('must be unique');
    paths.add(mountPath);
    if (volumeDevices.some((device) => device.name === name))
      mount.at('name').invalid('must not already exist in volumeDevices');
    if (volumeDevices.some(({ devicePath }) => devicePath === mountPath))
      mount.at('mountPath').invalid('must not already exist as a path in volumeDevices');
    // The server leaves the mount's position out of these.
    const unnumbered = mount.named(mounts.name);
    unnumbered.at('subPath').mustMatch(relativePath);
    if (subPath)
      mount.at('subPathExpr').ifSet((path) => path.invalid('subPathExpr and subPath are mutually exclusive'));
    unnumbered.at('subPathExpr').mustMatch(relativePath);
    unnumbered.at('mountPropagation').mayBeOneOf('Bidirectional', 'HostToContainer', 'None');
    if (mountPropagation === 'Bidirectional' && !securityContext?.privileged) {
      unnumbered
        .at('mountPropagation')
        .forbidden('Bidirectional mount propagation is available only to privileged containers');
    }
    checkRecursiveReadOnly(unnumbered);
  }
}

function checkRecursiveReadOnly(mount: Field<VolumeMount>): void {
  const { readOnly, mountPropagation = 'None' } = mount.value;
  const mode = mount.at('recursiveReadOnly');
  mode.mayBeOneOf('Disabled', 'Enabled', 'IfPossible');
  if (mode.value !== 'Enabled' && mode.value !== 'IfPossible') return;
  if (!readOnly) mode.forbidden('may only be specified when readOnly is true');
  if (mountPropagation !== 'None')
    mode.forbidden('may only be specified when mountPropagation is None or not specified');
}

export function checkDevices(container: Field<Container>, volumes: ReadonlyMap<string, Volume>): void {
  const { volumeMounts = [] } = container.value;
  const [names, paths] = [new Set<unknown>(), new Set<unknown>()];
  for (const device of container.at('volumeDevices').items()) {
    const [name, path] = [device.at('name'), device.at('devicePath')];
    const volume = volumes.get(device.value.name);
    name.mustBeSet();
    if (names.has(name.value)) name.invalid('must be unique');
    if (!volume) name.notFound();
    else if (!volume.persistentVolumeClaim && !volume.ephemeral)
      name.invalid('can only use volume source type of PersistentVolumeClaim or Ephemeral for block mode');
    path.mustBeSet();
    if (paths.has(path.value)) path.invalid('must be unique');
    if (noParent(device.value.devicePath).length > 0) path.invalid("can not contain backsteps ('..')");
    names.add(name.value);
    paths.add(path.value);
    if (volumeMounts.some((mount) => mount.name === name.value)) name.invalid('must not already exist in volumeMounts');
    if (volumeMounts.some(({ mountPath }) => mountPath === path.value))
      path.invalid('must not already exist as a path in volumeMounts');
  }
}
