// kubernetes: pkg/apis/core/validation/validation.go, validateContainers and validateInitContainers.
import type { Container, ContainerPort, LifecycleHandler, PodSpec, Probe, Volume } from 'kubernetes-types/core/v1.d.ts';
import type { Field } from '../field.ts';
import { checkPort, dnsLabel, headerName, PROTOCOLS, portName } from '../syntax.ts';
import { checkEnv, checkEnvFrom } from './env.ts';
import { checkDevices, checkMounts } from './mounts.ts';
import { checkResources } from './resources.ts';
import { checkContainerSecurity } from './security.ts';

const PROBES = ['livenessProbe', 'readinessProbe', 'startupProbe'] as const;
const HANDLERS = ['exec', 'httpGet', 'tcpSocket', 'grpc', 'sleep'] as const;
const PROBE_NUMBERS = [
  'initialDelaySeconds',
  'timeoutSeconds',
  'periodSeconds',
  'successThreshold',
  'failureThreshold',
] as const;

type Spec = Field<PodSpec | undefined>;

/** `volumes` are the valid ones, by name. */
export function checkContainers(spec: Spec, volumes: ReadonlyMap<string, Volume>): void {
  const names = new Set<unknown>();
  const hostPorts = new Set<unknown>();
  const gracePeriod = spec.value?.terminationGracePeriodSeconds ?? 0;
  spec.at('containers').mustBeSet();
  for (const container of spec.at('containers').items()) {
    checkCommon(container, spec.value, volumes);
    container.at('name').mustBeNew(names);
    checkHooksAndProbes(container, gracePeriod);
    container.at('restartPolicy').mustNotBeSet('may not be set for non-init containers');
  }
  for (const container of spec.at('containers').items()) checkHostPorts(container, hostPorts);
  for (const container of spec.at('initContainers').items()) {
    checkCommon(container, spec.value, volumes);
    container.at('restartPolicy').mayBeOneOf('Always');
    container.at('name').ifSet((name) => name.mustBeNew(names));
    checkHostPorts(container, new Set());
    if (container.value.restartPolicy === 'Always') checkHooksAndProbes(container, gracePeriod);
    else
      for (const key of ['lifecycle', ...PROBES] as const)
        container.at(key).mustNotBeSet('may not be set for init containers without restartPolicy=Always');
  }
  for (const container of spec.at('ephemeralContainers').items()) {
    checkCommon(container, spec.value, volumes);
    container.at('name').mustBeNew(names);
  }
}

function checkCommon(
  container: Field<Container>,
  pod: PodSpec | undefined,
  volumes: ReadonlyMap<string, Volume>,
): void {
  container.at('name').mustBeSetAndMatch(dnsLabel);
  container.at('image').mustBeSet();
  container.at('terminationMessagePolicy').mustBeOneOf('File', 'FallbackToLogsOnError');
  checkPorts(container.at('ports'));
  checkEnv(container.at('env'));
  checkEnvFrom(container.at('envFrom'));
  checkMounts(container, volumes);
  checkDevices(container, volumes);
  container.at('imagePullPolicy').mustBeOneOf('Always', 'IfNotPresent', 'Never');
  checkResources(container.at('resources'), pod?.resourceClaims?.flatMap(({ name }) => name || []) ?? []);
  checkResizePolicy(container.at('resizePolicy'), pod?.restartPolicy);
  container.at('securityContext').ifSet((context) => checkContainerSecurity(context, pod?.hostUsers ?? true));
}

function checkResizePolicy(policies: Field<Container['resizePolicy']>, podRestartPolicy: string | undefined): void {
  const seen = new Set<unknown>();
  for (const policy of policies.items()) {
    policy.at('resourceName').named(policy.name).mustBeNew(seen);
    const resource = policy.at('resourceName').named(policies.name);
    const restart = policy.at('restartPolicy').named(policies.name);
    if (resource.mustBeSet()) resource.mustBeOneOf('cpu', 'memory');
    if (restart.mustBeSet()) restart.mustBeOneOf('NotRequired', 'RestartContainer');
    if (podRestartPolicy === 'Never')
      restart.mustEqual('NotRequired', "must be 'NotRequired' when `restartPolicy` is 'Never'");
  }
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
