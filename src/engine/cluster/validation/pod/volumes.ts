// kubernetes: pkg/apis/core/validation/validation.go, ValidateVolumes and ValidateVolumeMounts.
import type { KeyToPath, Volume, VolumeMount, VolumeProjection } from 'kubernetes-types/core/v1.d.ts';
import { nanosOf } from '../../api/quantity.ts';
import { checkClaimSpec } from '../claim-spec.ts';
import type { Field } from '../field.ts';
import { allOf, dnsLabel, relativePath, without } from '../syntax.ts';
import { checkFieldRef, checkResourceFieldRef } from './env.ts';

/** In the order in which the server looks at them, so that it blames the same one of two. */
const SOURCES = [
  ...['emptyDir', 'hostPath', 'gitRepo', 'gcePersistentDisk', 'awsElasticBlockStore', 'secret', 'nfs', 'iscsi'],
  ...['glusterfs', 'flocker', 'persistentVolumeClaim', 'rbd', 'cinder', 'cephfs', 'quobyte', 'downwardAPI', 'fc'],
  ...['flexVolume', 'configMap', 'azureFile', 'vsphereVolume', 'photonPersistentDisk', 'portworxVolume', 'azureDisk'],
  ...['storageos', 'projected', 'scaleIO', 'csi', 'ephemeral', 'image'],
] as (keyof Volume)[];

const HOST_PATH_TYPES = [
  '',
  'BlockDevice',
  'CharDevice',
  'Directory',
  'DirectoryOrCreate',
  'File',
  'FileOrCreate',
  'Socket',
];

/** Gives the names of the valid volumes. A mount of any other is reported as not found. */
export function checkVolumes(volumes: Field<Volume[] | undefined>): Set<string> {
  const valid = new Set<string>();
  for (const volume of volumes.items()) {
    const before = volume.errors.length;
    volume.unionOf(SOURCES, 'may not specify more than 1 volume type', (source) => checkSource(volume, source));
    volume.at('name').mustBeSetAndMatch(dnsLabel);
    if (valid.has(volume.value.name)) volume.at('name').duplicate();
    if (volume.errors.length === before) valid.add(volume.value.name);
  }
  return valid;
}

function checkSource(volume: Field<Volume>, source: keyof Volume): void {
  if (source === 'emptyDir') {
    const limit = volume.at(source).at('sizeLimit');
    if (nanosOf(limit.value) < 0n) limit.forbidden('SizeLimit field must be a valid resource quantity');
  } else if (source === 'hostPath') {
    const path = volume.at(source).at('path');
    if (!path.mustBeSet()) return;
    path.mustMatch(without(/(^|\/)\.\.(\/|$)/, "must not contain '..'"));
    volume
      .at(source)
      .at('type')
      .mustBeOneOf(...HOST_PATH_TYPES);
  } else if (source === 'secret' || source === 'configMap') {
    (source === 'secret' ? volume.at(source).at('secretName') : volume.at(source).at('name')).mustBeSet();
    checkMode(volume.at(source).at('defaultMode'));
    checkKeys(volume.at(source).at('items'));
  } else if (source === 'nfs') {
    volume.at(source).at('server').mustBeSet();
    volume.at(source).at('path').mustBeSet();
    volume
      .at(source)
      .at('path')
      .mustMatch(without(/^(?!\/)/, 'must be an absolute path'));
  } else if (source === 'persistentVolumeClaim') volume.at(source).at('claimName').mustBeSet();
  else if (source === 'csi') volume.at(source).at('driver').mustBeSet();
  else if (source === 'downwardAPI') {
    checkMode(volume.at(source).at('defaultMode'));
    checkDownwardFiles(volume.at(source));
  } else if (source === 'projected') {
    checkMode(volume.at(source).at('defaultMode'));
    for (const projection of volume.at(source).at('sources').items()) checkProjection(projection);
  } else if (source === 'ephemeral') {
    const template = volume.at(source).at('volumeClaimTemplate');
    if (template.mustBeSet()) checkClaimSpec(template.at('spec'));
  }
}

function checkProjection(projection: Field<VolumeProjection>): void {
  for (const source of ['secret', 'configMap'] as const) {
    if (!projection.at(source).isSet) continue;
    projection.at(source).at('name').mustBeSet();
    checkKeys(projection.at(source).at('items'));
  }
  checkDownwardFiles(projection.at('downwardAPI'));
  projection.at('serviceAccountToken').ifSet((token) => {
    token.at('expirationSeconds').mustBeAtLeast(600, 'may not specify a duration less than 10 minutes');
    token.at('path').mustBeSet();
  });
  if (projection.keys().length > 1) projection.forbidden('may not specify more than 1 volume type per source');
}

function checkDownwardFiles(source: Field<VolumeProjection['downwardAPI']>): void {
  for (const item of source.at('items').items()) {
    const file = item.named(source.name);
    checkFilePath(file.at('path'));
    if (file.value.fieldRef) checkFieldRef(file.at('fieldRef'), 'volume');
    else if (file.value.resourceFieldRef) checkResourceFieldRef(file.at('resourceFieldRef'), 'volume');
    else file.required('one of fieldRef and resourceFieldRef is required');
    checkMode(file.at('mode'));
  }
}

function checkKeys(keys: Field<KeyToPath[] | undefined>): void {
  for (const item of keys.items()) {
    item.at('key').mustBeSet();
    checkFilePath(item.at('path'));
    checkMode(item.at('mode'));
  }
}

function checkFilePath(path: Field<string | undefined>): void {
  path.mustBeSetAndMatch(allOf(relativePath, without(/^\.\.(?!\/)/, "must not start with '..'")));
}

function checkMode(mode: Field<number | undefined>): void {
  mode.mustBeBetween(0, 0o777, 'must be a number between 0 and 0777 (octal), both inclusive');
}

export function checkMounts(
  mounts: Field<VolumeMount[] | undefined>,
  volumes: ReadonlySet<string>,
  isPrivileged: boolean,
): void {
  const paths = new Set<string>();
  for (const mount of mounts.items()) {
    const { name, mountPath, subPath, mountPropagation } = mount.value;
    mount.at('name').mustBeSet();
    if (!volumes.has(name)) mount.at('name').notFound();
    mount.at('mountPath').mustBeSet();
    if (paths.has(mountPath)) mount.at('mountPath').invalid('must be unique');
    paths.add(mountPath);
    // The server leaves the mount's position out of these.
    const unnumbered = mount.named(mounts.name);
    unnumbered.at('subPath').mustMatch(relativePath);
    if (subPath)
      mount.at('subPathExpr').ifSet((path) => path.invalid('subPathExpr and subPath are mutually exclusive'));
    unnumbered.at('subPathExpr').mustMatch(relativePath);
    unnumbered.at('mountPropagation').mayBeOneOf('Bidirectional', 'HostToContainer', 'None');
    if (mountPropagation === 'Bidirectional' && !isPrivileged) {
      unnumbered
        .at('mountPropagation')
        .forbidden('Bidirectional mount propagation is available only to privileged containers');
    }
  }
}
