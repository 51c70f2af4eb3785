// kubernetes: pkg/apis/core/validation/validation.go, validateContainers and validateInitContainers.
import type {
  Container,
  ContainerPort,
  LifecycleHandler,
  PodSecurityContext,
  PodSpec,
  Probe,
  SecurityContext,
} from 'kubernetes-types/core/v1.d.ts';
import type { Field } from '../field.ts';
import { checkPort, dnsLabel, headerName, PROTOCOLS, portName } from '../syntax.ts';
import { checkEnv, checkEnvFrom } from './env.ts';
import { checkResources } from './resources.ts';
import { checkMounts } from './volumes.ts';

const PROBES = ['livenessProbe', 'readinessProbe', 'startupProbe'] as const;
const HANDLERS = ['exec', 'httpGet', 'tcpSocket', 'grpc', 'sleep'] as const;
const PROBE_NUMBERS = [
  'initialDelaySeconds',
  'timeoutSeconds',
  'periodSeconds',
  'successThreshold',
  'failureThreshold',
] as const;

export function checkContainers(spec: Field<PodSpec | undefined>, volumes: ReadonlySet<string>): void {
  const names = new Set<unknown>();
  const hostPorts = new Set<unknown>();
  const gracePeriod = spec.value?.terminationGracePeriodSeconds ?? 0;
  spec.at('containers').mustBeSet();
  for (const container of spec.at('containers').items()) {
    checkCommon(container, volumes);
    container.at('name').mustBeNew(names);
    checkHooksAndProbes(container, gracePeriod);
  }
  for (const container of spec.at('containers').items()) checkHostPorts(container, hostPorts);
  for (const container of spec.at('initContainers').items()) {
    checkCommon(container, volumes);
    container.at('name').mustBeNew(names);
    checkHostPorts(container, new Set());
    if (container.value.restartPolicy === 'Always') checkHooksAndProbes(container, gracePeriod);
    else {
      for (const key of ['lifecycle', ...PROBES] as const) {
        container
          .at(key)
          .ifSet((field) => field.forbidden('may not be set for init containers without restartPolicy=Always'));
      }
    }
  }
}

function checkCommon(container: Field<Container>, volumes: ReadonlySet<string>): void {
  container.at('name').mustBeSetAndMatch(dnsLabel);
  container.at('image').mustBeSet();
  container.at('terminationMessagePolicy').mustBeOneOf('File', 'FallbackToLogsOnError');
  checkPorts(container.at('ports'));
  checkEnv(container.at('env'));
  checkEnvFrom(container.at('envFrom'));
  checkMounts(container.at('volumeMounts'), volumes, container.value.securityContext?.privileged === true);
  container.at('imagePullPolicy').mustBeOneOf('Always', 'IfNotPresent', 'Never');
  checkResources(container.at('resources'));
  container.at('securityContext').ifSet(checkSecurityContext);
}

function checkPorts(ports: Field<ContainerPort[] | undefined>): void {
  const names = new Set<unknown>();
  for (const port of ports.items()) {
    port
      .at('name')
      .ifSet((name) => (portName(name.value).length > 0 ? name.mustMatch(portName) : name.mustBeNew(names)));
    if (port.value.containerPort === 0) port.at('containerPort').required();
    else checkPort(port.at('containerPort'));
    port.at('hostPort').ifSet(checkPort);
    port.at('protocol').mustBeOneOf(...PROTOCOLS);
  }
}

function checkHostPorts(container: Field<Container>, taken: Set<unknown>): void {
  for (const port of container.at('ports').items()) {
    const { hostIP = '', protocol, hostPort } = port.value;
    if (hostPort) port.at('hostPort').showing(`${protocol}/${hostIP}/${hostPort}`).mustBeNew(taken);
  }
}

function checkHooksAndProbes(container: Field<Container>, gracePeriod: number): void {
  for (const hook of ['postStart', 'preStop'] as const) {
    container
      .at('lifecycle')
      .at(hook)
      .ifSet((handler) => checkHandler(handler, gracePeriod));
  }
  for (const key of PROBES) {
    const probe = container.at(key);
    if (!probe.isSet) continue;
    checkHandler(probe, gracePeriod);
    for (const number of PROBE_NUMBERS) probe.at(number).mustBeAtLeast(0);
    const grace = probe.at('terminationGracePeriodSeconds');
    grace.mustBeAtLeast(1, 'must be greater than 0');
    if (key !== 'readinessProbe') probe.at('successThreshold').mustEqual(1, 'must be 1');
    else if (grace.isSet) grace.invalid('must not be set for readinessProbes');
  }
}

function checkHandler(handler: Field<(Probe & LifecycleHandler) | undefined>, gracePeriod: number): void {
  const isSet = handler.unionOf(HANDLERS, 'may not specify more than 1 handler type', (type) => {
    if (type === 'exec') handler.at(type).at('command').mustBeSet();
    else if (type === 'sleep') {
      const detail = `must be non-negative and less than terminationGracePeriodSeconds (${gracePeriod})`;
      handler.at(type).showing(handler.value?.sleep?.seconds).mustBeBetween(0, gracePeriod, detail);
    } else checkPort(handler.at(type).at('port'));
    if (type !== 'httpGet') return;
    handler.at(type).at('scheme').mustBeOneOf('HTTP', 'HTTPS');
    const headers = handler.at(type).at('httpHeaders');
    for (const header of headers.items()) header.at('name').named(headers.name).mustMatch(headerName);
  });
  if (!isSet) handler.required('must specify a handler type');
}

function checkSecurityContext(context: Field<SecurityContext>): void {
  checkUserAndProfiles(context);
  const { allowPrivilegeEscalation, privileged, capabilities } = context.value;
  if (allowPrivilegeEscalation !== false) return;
  const cannot = 'cannot set `allowPrivilegeEscalation` to false and';
  if (privileged) context.invalid(`${cannot} \`privileged\` to true`);
  if (capabilities?.add?.includes('CAP_SYS_ADMIN')) context.invalid(`${cannot} \`capabilities.Add\` CAP_SYS_ADMIN`);
}

export const LARGEST_ID = 2 ** 31 - 1;

/** What the security contexts of a Pod and of a container have in common. */
export function checkUserAndProfiles(context: Field<SecurityContext | PodSecurityContext | undefined>): void {
  context.at('runAsUser').mustBeBetween(0, LARGEST_ID);
  context.at('runAsGroup').mustBeBetween(0, LARGEST_ID);
  for (const [key, tool] of [
    ['seccompProfile', 'seccomp'],
    ['appArmorProfile', 'AppArmor'],
  ] as const) {
    const profile = context.at(key);
    if (!profile.isSet) continue;
    const type = profile.at('type');
    if (type.mustBeSet(`type is required when ${key} is set`))
      type.mustBeOneOf('Localhost', 'RuntimeDefault', 'Unconfined');
    const local = profile.at('localhostProfile');
    if (type.value === 'Localhost') local.mustBeSet(`must be set when ${tool} type is Localhost`);
    else if (local.isSet) local.invalid(`can only be set when ${tool} type is Localhost`);
  }
}
