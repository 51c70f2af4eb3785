// kubernetes: pkg/apis/core/validation/validation.go, ValidateEnv and ValidateEnvFrom.
import type { EnvFromSource, EnvVar, ObjectFieldSelector, ResourceFieldSelector } from 'kubernetes-types/core/v1.d.ts';
import type { Field } from '../field.ts';
import { configKey, dnsSubdomain, envName, qualifiedName } from '../syntax.ts';

const ONLY_ONE = 'may not have more than one field specified at a time';
const IDENTITY = ['metadata.name', 'metadata.namespace', 'metadata.uid'];

const FIELD_PATHS = {
  env: [
    ...IDENTITY,
    'spec.nodeName',
    'spec.serviceAccountName',
    'status.hostIP',
    'status.hostIPs',
    'status.podIP',
    'status.podIPs',
  ],
  volume: ['metadata.annotations', 'metadata.labels', ...IDENTITY],
};
const OTHER_FIELD_PATHS = ['spec.restartPolicy', 'spec.schedulerName', 'spec.host', 'status.phase'];

const RESOURCES = ['limits', 'requests'].flatMap((side) =>
  ['cpu', 'ephemeral-storage', 'memory'].map((name) => `${side}.${name}`),
);

export function checkEnv(env: Field<EnvVar[] | undefined>): void {
  for (const variable of env.items()) {
    variable.at('name').mustBeSetAndMatch(envName);
    const from = variable.at('valueFrom');
    if (!from.isSet) continue;
    from.at('fieldRef').ifSet((selector) => checkFieldRef(selector, 'env'));
    from.at('resourceFieldRef').ifSet((selector) => checkResourceFieldRef(selector, 'env'));
    for (const source of [from.at('configMapKeyRef'), from.at('secretKeyRef')].filter(({ isSet }) => isSet)) {
      source.at('name').mustMatch(dnsSubdomain);
      source.at('key').mustBeSetAndMatch(configKey);
    }
    const count = from.keys().length;
    const whole = from.showing('');
    if (count === 0)
      whole.invalid('must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef` or `secretKeyRef`');
    else if (variable.value.value) whole.invalid('may not be specified when `value` is not empty');
    else if (count > 1) whole.invalid(ONLY_ONE);
  }
}

export function checkEnvFrom(sources: Field<EnvFromSource[] | undefined>): void {
  for (const source of sources.items()) {
    source.at('prefix').mustMatch(envName);
    const references = [source.at('configMapRef'), source.at('secretRef')].filter(({ isSet }) => isSet);
    for (const reference of references)
      reference.at('name').mustBeSetAndMatch((name) => dnsSubdomain(name.replace(/(?<=.)-$/, 'a')));
    const whole = source.named(sources.name).showing('');
    if (references.length === 0) whole.invalid('must specify one of: `configMapRef` or `secretRef`');
    if (references.length > 1) whole.invalid(ONLY_ONE);
  }
}

export function checkFieldRef(selector: Field<ObjectFieldSelector | undefined>, use: 'env' | 'volume'): void {
  const path = selector.at('fieldPath');
  if (!path.mustBeSet()) return;
  const { apiVersion, fieldPath } = selector.value as ObjectFieldSelector;
  const [, map, key = ''] = /^metadata\.(labels|annotations)\['(.*)'\]$/.exec(fieldPath) ?? [];
  const isKnown =
    map || [FIELD_PATHS.env, FIELD_PATHS.volume, OTHER_FIELD_PATHS].some((known) => known.includes(fieldPath));
  if (apiVersion !== 'v1') path.invalid(`error converting fieldPath: unsupported pod version: ${apiVersion}`);
  else if (!isKnown) path.invalid(`error converting fieldPath: field label not supported: ${fieldPath}`);
  else if (map)
    path
      .named(selector.name)
      .showing(key)
      .mustMatch((text) => qualifiedName(map === 'labels' ? text : text.toLowerCase()));
  else path.mustBeOneOf(...FIELD_PATHS[use]);
}

export function checkResourceFieldRef(selector: Field<ResourceFieldSelector | undefined>, use: 'env' | 'volume'): void {
  const resource = selector.at('resource');
  if (use === 'volume' && !selector.at('containerName').mustBeSet()) return;
  if (resource.mustBeSet() && !/^(limits|requests)\.hugepages-/.test(resource.value ?? ''))
    resource.mustBeOneOf(...RESOURCES);
  const divisor = selector.at('divisor');
  const name = /^(?:limits|requests)\.(cpu$|memory$|ephemeral-storage$|hugepages(?=-))/.exec(resource.value ?? '')?.[1];
  const allowed =
    name === 'cpu'
      ? ['1m', '1']
      : ['1', ...[...'kMGTPE'].map((unit) => `1${unit}`), ...[...'KMGTPE'].map((unit) => `1${unit}i`)];
  if (!name || divisor.value === '0' || allowed.includes(divisor.value ?? '1')) return;
  const title = name === 'ephemeral-storage' ? 'local ephemeral storage' : name;
  divisor
    .showing(resource.value)
    .invalid(
      `only divisor's values ${allowed.join(name === 'cpu' ? ' and ' : ', ')} are supported with the ${title} resource`,
    );
}
