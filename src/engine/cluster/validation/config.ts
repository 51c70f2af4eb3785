// kubernetes: pkg/apis/core/validation/validation.go, ValidateConfigMap, ValidateSecret and ValidateNamespace.
import type { ConfigMap, Namespace, Secret } from 'kubernetes-types/core/v1.d.ts';
import { bytesOf } from '../../content.ts';
import { goJsonType } from '../../go-format.ts';
import { NOWHERE } from '../../yaml/node.ts';
import { fromPlain } from '../../yaml/plain.ts';
import type { Field } from './field.ts';
import { standardFinalizer } from './metadata.ts';
import { allOf, configKey, qualifiedName } from './syntax.ts';

const MOST_BYTES = 1024 * 1024;
const IMMUTABLE = 'field is immutable when `immutable` is set';

const REQUIRED_KEYS: Readonly<Record<string, readonly string[]>> = {
  'kubernetes.io/tls': ['tls.crt', 'tls.key'],
  'kubernetes.io/ssh-auth': ['ssh-privatekey'],
  'kubernetes.io/dockercfg': ['.dockercfg'],
  'kubernetes.io/dockerconfigjson': ['.dockerconfigjson'],
};

export function checkConfigMap(map: Field<ConfigMap>, old: ConfigMap | undefined): void {
  const [data, binary] = [map.at('data'), map.at('binaryData')];
  if (old?.immutable)
    for (const key of ['immutable', 'data', 'binaryData'] as const)
      map.at(key).mustNotDiffer(map.value[key], old[key], IMMUTABLE);
  checkKeys(data);
  for (const key of data.keys())
    if (binary.entry(key).value !== undefined)
      data.entry(key).showing(key).invalid('duplicate of key present in binaryData');
  checkKeys(binary);
  const size = bytesOf(Object.values(data.value ?? {}).join('')).length + decodedSize(binary.value);
  if (size > MOST_BYTES) data.named('[]').tooLong(MOST_BYTES);
}

export function checkSecret(secret: Field<Secret>, old: Secret | undefined): void {
  const data = secret.at('data');
  const { type = '' } = secret.value;
  if (old) secret.at('type').mustEqual(old.type);
  if (old?.immutable)
    for (const key of ['immutable', 'data'] as const)
      secret.at(key).mustNotDiffer(secret.value[key], old[key], IMMUTABLE);
  checkKeys(data);
  if (decodedSize(data.value) > MOST_BYTES) data.tooLong(MOST_BYTES);
  const isMissing = (key: string): boolean => data.entry(key).value === undefined;
  const required =
    type === 'kubernetes.io/basic-auth' ? ['username', 'password'].filter((_, __, both) => both.every(isMissing)) : [];
  for (const key of Object.hasOwn(REQUIRED_KEYS, type) ? (REQUIRED_KEYS[type] ?? []) : required) {
    const entry = data.entry(key);
    if (isMissing(key) || (key === 'ssh-privatekey' && !entry.isSet)) entry.required();
    else if (key.startsWith('.docker'))
      entry.showing('<secret contents redacted>').mustMatch(() => jsonObjectProblems(atob(entry.value as string)));
  }
  if (type === 'kubernetes.io/service-account-token')
    secret.at('metadata').at('annotations').entry('kubernetes.io/service-account.name').mustBeSet();
}

export function checkNamespace(namespace: Field<Namespace>): void {
  const finalizers = namespace.at('spec').at('finalizers');
  for (const finalizer of finalizers.items())
    finalizer.named(finalizers.name).mustMatch(allOf(qualifiedName, standardFinalizer));
}

function checkKeys(data: Field<Readonly<Record<string, string>> | undefined>): void {
  for (const key of data.keys()) data.entry(key).showing(key).mustMatch(configKey);
}

function decodedSize(data: Readonly<Record<string, string>> = {}): number {
  return Object.values(data).reduce((sum, text) => sum + atob(text).length, 0);
}

/** Go's words for the most common faults. Past the first character, its message names the state of its parser. */
function jsonObjectProblems(text: string): string[] {
  try {
    const value = JSON.parse(text);
    if (typeof value === 'object' && !Array.isArray(value)) return [];
    return [
      `json: cannot unmarshal ${goJsonType(fromPlain(value, NOWHERE))} into Go value of type map[string]interface {}`,
    ];
  } catch {
    const [first] = text.trim();
    if (first === undefined) return ['unexpected end of JSON input'];
    return [first === '{' ? 'invalid JSON' : `invalid character '${first}' looking for beginning of value`];
  }
}
