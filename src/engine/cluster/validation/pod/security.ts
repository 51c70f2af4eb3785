// kubernetes: pkg/apis/core/validation/validation.go: security contexts, the host's namespaces and `spec.os`.
import type { Container, PodSecurityContext, PodSpec, SecurityContext } from 'kubernetes-types/core/v1.d.ts';
import type { JsonObject } from '../../api/object.ts';
import { containersOf } from '../../api/pod-spec.ts';
import type { Field } from '../field.ts';
import { dnsSubdomain, relativePath } from '../syntax.ts';

type Spec = Field<PodSpec | undefined>;
type Context = Field<SecurityContext | PodSecurityContext | undefined>;

export const LARGEST_ID = 2 ** 31 - 1;
export const APP_ARMOR_ANNOTATION = 'container.apparmor.security.beta.kubernetes.io/';

const SYSCTL_SEGMENT = '[a-z0-9]([-_a-z0-9]*[a-z0-9])?';
const SYSCTL = `^(${SYSCTL_SEGMENT}[\\./])*${SYSCTL_SEGMENT}$`;

export function containerFields(spec: Spec): Field<Container>[] {
  return [...spec.at('initContainers').items(), ...spec.at('containers').items()];
}

export function checkPodSecurity(spec: Spec): void {
  const context = spec.at('securityContext');
  const ids = [
    context.at('fsGroup'),
    context.at('runAsUser'),
    context.at('runAsGroup'),
    ...context.at('supplementalGroups').items(),
  ];
  for (const id of ids) id.mustBeBetween(0, LARGEST_ID);
  if (spec.value?.hostPID && spec.value.shareProcessNamespace) {
    spec
      .at('shareProcessNamespace')
      .named(`${context.name}.shareProcessNamespace`)
      .invalid('ShareProcessNamespace and HostPID cannot both be enabled');
  }
  const names = new Set<unknown>();
  for (const sysctl of context.at('sysctls').items()) {
    const name = sysctl.at('name');
    if (!name.mustBeSet()) continue;
    if (sysctl.value.name.length > 253 || !new RegExp(SYSCTL).test(sysctl.value.name))
      name.invalid(`must have at most 253 characters and match regex ${SYSCTL}`);
    else name.mustBeNew(names);
    if (spec.value?.hostNetwork && /^net[./]/.test(sysctl.value.name))
      name.invalid("may not be specified when 'hostNetwork' is true");
    if (spec.value?.hostIPC && /^(kernel[./](shm|msg|sem$)|fs[./]mqueue[./])/.test(sysctl.value.name))
      name.invalid("may not be specified when 'hostIPC' is true");
  }
  context.at('fsGroupChangePolicy').mayBeOneOf('Always', 'OnRootMismatch');
  checkProfile(context, 'seccompProfile');
  checkWindowsOptions(context);
  checkProfile(context, 'appArmorProfile');
  context.at('supplementalGroupsPolicy').mayBeOneOf('Merge', 'Strict');
  context.at('seLinuxChangePolicy').mayBeOneOf('Recursive');
}

export function checkContainerSecurity(context: Field<SecurityContext>, hostUsers: boolean): void {
  const { allowPrivilegeEscalation, privileged, capabilities, procMount } = context.value;
  for (const key of ['runAsUser', 'runAsGroup'] as const) context.at(key).mustBeBetween(0, LARGEST_ID);
  context.at('procMount').mayBeOneOf('Default', 'Unmasked');
  if (hostUsers && procMount === 'Unmasked')
    context.at('procMount').invalid('`hostUsers` must be false to use `Unmasked`');
  checkProfile(context, 'seccompProfile');
  if (allowPrivilegeEscalation === false) {
    const cannot = 'cannot set `allowPrivilegeEscalation` to false and';
    if (privileged) context.invalid(`${cannot} \`privileged\` to true`);
    if (capabilities?.add?.includes('CAP_SYS_ADMIN')) context.invalid(`${cannot} \`capabilities.Add\` CAP_SYS_ADMIN`);
  }
  checkWindowsOptions(context);
  checkProfile(context, 'appArmorProfile');
}

function checkProfile(context: Context, key: 'seccompProfile' | 'appArmorProfile'): void {
  const profile = context.at(key);
  if (!profile.isSet) return;
  const tool = key === 'seccompProfile' ? 'seccomp' : 'AppArmor';
  const [type, local] = [profile.at('type'), profile.at('localhostProfile')];
  const isKnown = type.passes(() => {
    if (type.mustBeSet(`type is required when ${key} is set`))
      type.mustBeOneOf('Localhost', 'RuntimeDefault', 'Unconfined');
  });
  const needed = `must be set when ${tool} type is Localhost`;
  if (type.value !== 'Localhost') {
    const shown = tool === 'seccomp' ? profile.internal : local.value;
    if (local.value !== undefined && (isKnown || tool === 'seccomp'))
      local.showing(shown).invalid(`can only be set when ${tool} type is Localhost`);
  } else if (local.value === undefined) local.required(needed);
  else if (tool === 'seccomp') local.mustMatch(relativePath);
  else if (local.value !== local.value.trim()) local.invalid('must not be padded with whitespace');
  else local.mustBeSet(needed);
}

function checkWindowsOptions(context: Context): void {
  const options = context.at('windowsOptions');
  options.at('gmsaCredentialSpecName').ifGiven((name) => name.mustMatch(dnsSubdomain));
  for (const key of ['gmsaCredentialSpec', 'runAsUserName'] as const)
    if (options.at(key).value === '') options.at(key).invalid(`${key} cannot be an empty string`);
  const user = options.at('runAsUserName');
  if (/["/:;|=,+*?<>@[\]]/.test(user.value?.split('\\').at(-1) ?? ''))
    user.invalid(`runAsUserName's User cannot contain the following characters: "/\\:;|=,+*?<>@[]`);
}

/** The annotations that came before the profile fields. */
export function checkProfileAnnotations(
  annotations: Field<Record<string, string> | undefined>,
  spec: PodSpec | undefined,
): void {
  for (const key of annotations.keys()) {
    const profile = annotations.entry(key);
    const { value = '' } = profile;
    const isCommon = /^(runtime\/default$|unconfined$|localhost\/)/.test(value);
    const isSeccomp =
      /^(seccomp\.security\.alpha\.kubernetes\.io\/pod$|container\.seccomp\.security\.alpha\.kubernetes\.io\/)/.test(
        key,
      );
    if (isSeccomp && !isCommon && value !== 'docker/default')
      profile.named(`${annotations.name}.${key}`).invalid('must be a valid seccomp profile');
    if (!key.startsWith(APP_ARMOR_ANNOTATION)) continue;
    const container = key.slice(APP_ARMOR_ANNOTATION.length);
    if (!containersOf(spec).some(({ name }) => name === container))
      profile.showing(container).invalid('container not found');
    if (value && !isCommon) profile.invalid(`invalid AppArmor profile name: "${value}"`);
  }
}

/** Windows' host processes, and what a Pod with a user namespace of its own cannot share. */
export function checkHostAccess(spec: Spec): void {
  const ofPod = spec.value?.securityContext?.windowsOptions?.hostProcess;
  const flags = containerFields(spec).map((container) =>
    container.at('securityContext').at('windowsOptions').at('hostProcess'),
  );
  for (const flag of ofPod === undefined ? [] : flags) {
    flag.ifSet((field) =>
      field.mustEqual(ofPod as boolean, `pod hostProcess value must be identical if both are specified, was ${ofPod}`),
    );
  }
  const count = flags.filter(({ value }) => value ?? ofPod).length;
  if (count > 0 && count < flags.length)
    spec
      .showing('')
      .invalid('If pod contains any hostProcess containers then all containers must be HostProcess containers');
  if (count > 0 && !spec.value?.hostNetwork)
    spec
      .at('hostNetwork')
      .showing(false)
      .invalid('hostNetwork must be true if pod contains any hostProcess containers');
  if (spec.value?.hostUsers !== false) return;
  for (const key of ['hostNetwork', 'hostPID', 'hostIPC'] as const) {
    spec
      .at(key)
      .named(`${spec.name}.${key === 'hostNetwork' ? key : key.replace('h', 'H')}`)
      .mustNotBeSet('when `hostUsers` is false');
  }
  for (const container of containerFields(spec))
    container.at('volumeDevices').mustNotBeSet('when `hostUsers` is false');
}

/** The fields that each system refuses: of the spec, of its security context, and of a container's. */
const FOREIGN_FIELDS = {
  linux: { spec: [], pod: ['windowsOptions'], container: ['windowsOptions'] },
  windows: {
    spec: ['hostUsers', 'hostPID', 'hostIPC', 'shareProcessNamespace'],
    pod: [
      ...['appArmorProfile', 'seLinuxOptions', 'seccompProfile', 'fsGroup', 'fsGroupChangePolicy', 'sysctls'],
      ...['runAsUser', 'runAsGroup', 'supplementalGroups', 'supplementalGroupsPolicy', 'seLinuxChangePolicy'],
    ],
    container: [
      ...['appArmorProfile', 'seLinuxOptions', 'seccompProfile', 'capabilities', 'readOnlyRootFilesystem'],
      ...['privileged', 'allowPrivilegeEscalation', 'procMount', 'runAsUser', 'runAsGroup'],
    ],
  },
};

export function checkOs(spec: Spec): void {
  const os = spec.at('os');
  if (!os.isSet || !os.at('name').mustBeSet()) return;
  const name = os.value?.name;
  os.showing(name).mustBeOneOf('linux', 'windows');
  if (name !== 'linux' && name !== 'windows') return;
  const detail = `${name === 'linux' ? 'windows options ' : ''}cannot be set for a ${name} pod`;
  const refuse = (owner: Field<unknown>, keys: readonly string[]): void => {
    for (const key of keys) (owner as Field<JsonObject>).at(key).mustNotBeSet(detail);
  };
  refuse(spec.at('securityContext'), FOREIGN_FIELDS[name].pod);
  refuse(spec, FOREIGN_FIELDS[name].spec);
  for (const container of containerFields(spec))
    refuse(container.at('securityContext'), FOREIGN_FIELDS[name].container);
}
