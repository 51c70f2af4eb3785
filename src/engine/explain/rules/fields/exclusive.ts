// Fields that Kubernetes takes only one of. A merge keeps the old one beside the new.

import { parsePointer, pointerTo } from '../../../patch/pointer.ts';
import { nameOf } from '../../../resource/identity.ts';
import type { FieldSchema } from '../../../schema/schema.ts';
import type { Trace } from '../../../trace/trace.ts';
import { code } from '../../../words.ts';
import { addEntry, insertItem, remove } from '../../../yaml/edit/index.ts';
import { siteOf } from '../../../yaml/edit/written.ts';
import {
  entriesOf,
  get,
  getKey,
  isNull,
  itemsOf,
  type MapNode,
  type Node,
  type Scalar,
  textOf,
} from '../../../yaml/node.ts';
import { candidate } from '../../candidate.ts';
import type { Candidate, Finding } from '../../finding.ts';
import { operationList } from '../../shared/json-patch/json-step.ts';
import { type Misfit, operationWith, type Printed, patchWith } from './misfit.ts';

const HANDLERS = ['exec', 'httpGet', 'tcpSocket', 'grpc', 'sleep'];

/** By type, the fields of which it takes one. An empty list stands for all but `name`. */
const ONE_OF = new Map<string | undefined, readonly string[]>([
  ['EnvVar', ['value', 'valueFrom']],
  ['EnvVarSource', []],
  ['EnvFromSource', ['configMapRef', 'secretRef']],
  ['Volume', []],
  ['VolumeProjection', []],
  ['VolumeMount', ['subPath', 'subPathExpr']],
  ['Probe', HANDLERS],
  ['LifecycleHandler', HANDLERS],
  ['PodDisruptionBudgetSpec', ['minAvailable', 'maxUnavailable']],
  ['IngressBackend', ['service', 'resource']],
  ['ServiceBackendPort', ['name', 'number']],
  ['WebhookClientConfig', ['url', 'service']],
  ['PersistentVolumeSpec', ['hostPath', 'local', 'nfs', 'csi', 'iscsi', 'awsElasticBlockStore', 'gcePersistentDisk']],
]);

/** By type and the value of its `type` field, the fields that it then may not have. */
const RULED_OUT = new Map<string | undefined, ReadonlyMap<string, readonly string[]>>([
  ['DeploymentStrategy', new Map([['Recreate', ['rollingUpdate']]])],
  ['StatefulSetUpdateStrategy', new Map([['OnDelete', ['rollingUpdate']]])],
  [
    'ServiceSpec',
    new Map([
      ['ClusterIP', ['loadBalancerSourceRanges', 'loadBalancerClass', 'healthCheckNodePort']],
      ['NodePort', ['loadBalancerSourceRanges', 'loadBalancerClass', 'healthCheckNodePort']],
      ['ExternalName', ['clusterIP']],
    ]),
  ],
  ['SeccompProfile', new Map(['RuntimeDefault', 'Unconfined'].map((type) => [type, ['localhostProfile']]))],
]);

interface Side {
  readonly name: string;
  readonly text: string;
  /** The key, or for a `type` its value: whichever the text that made the choice has set. */
  readonly at: Scalar;
}

export function hasExclusiveFields({ typeName }: FieldSchema): boolean {
  return ONE_OF.has(typeName) || RULED_OUT.has(typeName);
}

function isSet(value: Node | undefined): boolean {
  return value !== undefined && !isNull(value) && (value.kind !== 'scalar' || value.text !== '');
}

export function exclusiveFields(map: Printed<MapNode>): Misfit[] {
  const { node, field } = map;
  const sideOf = (name: string): Side => ({ name, text: code(name), at: getKey(node, name) as Scalar });
  const misfit = (a: Side, b: Side): Misfit => ({ at: b.at, explain: (trace) => bothSet(map, a, b, trace) });
  const group = ONE_OF.get(field.typeName);
  if (group) {
    const isMember = (name: string): boolean =>
      group.length > 0 ? group.includes(name) : name !== 'name' && !!field.field(name);
    const [a, b] = entriesOf(node).filter(([{ text }, value]) => isMember(text) && isSet(value));
    return a && b ? [misfit(sideOf(a[0].text), sideOf(b[0].text))] : [];
  }
  const type = get(node, 'type') as Scalar;
  const barred = RULED_OUT.get(field.typeName)?.get(textOf(type)) ?? [];
  const fixedPort =
    textOf(type) === 'ClusterIP' ? itemsOf(get(node, 'ports')).find((port) => isSet(get(port, 'nodePort'))) : undefined;
  if (fixedPort) {
    const at = getKey(fixedPort, 'nodePort') as Scalar;
    return [
      misfit({ name: 'type', text: '`type: ClusterIP`', at: type }, { name: 'nodePort', text: '`nodePort`', at }),
    ];
  }
  return barred
    .filter((name) => isSet(get(node, name)))
    .map((name) => misfit({ name: 'type', text: code(`type: ${type.text}`), at: type }, sideOf(name)));
}

function bothSet({ resource, node, path }: Printed<MapNode>, a: Side, b: Side, trace: Trace): Finding {
  const stepOf = ({ at }: Side): number => patchWith(trace, at)?.index ?? -1;
  const [older, newer] = stepOf(a) > stepOf(b) ? [b, a] : [a, b];
  const isKept = stepOf(older) < stepOf(newer);
  const owner = code(
    textOf(path.length > 1 && typeof path.at(-1) === 'number' ? get(node, 'name') : undefined) ||
      String(path.findLast((step) => typeof step === 'string')),
  );
  return {
    code: 'exclusive-fields-both-set',
    severity: 'warning',
    message: `${owner} of ${nameOf(resource)} ${isKept ? 'ends up with' : 'has'} both ${newer.text} and ${older.text}`,
    at: newer.at,
    label: `rules out ${older.text}`,
    why: `${isKept ? 'A patch keeps the fields that it does not mention. ' : ''}Kubernetes allows only one of these, and refuses the resource.`,
    related: [{ at: older.at, label: isKept ? 'still there' : 'also set' }],
    candidates: () =>
      isKept
        ? older.name === 'nodePort'
          ? nodePortsCleared(node, newer)
          : cleared(older.name, newer, trace)
        : [older, newer].flatMap(({ name, at }) =>
            name === 'type' ? [] : candidate(`Remove ${code(name)}`, remove(at)),
          ),
  };
}

function nodePortsCleared(service: MapNode, { at }: Side): Candidate[] {
  const map = siteOf(at)?.parent?.node;
  if (map?.kind !== 'map' || get(map, 'ports') || !get(map, 'type')) return [];
  const ports = itemsOf(get(service, 'ports'))
    .filter((port) => get(port, 'nodePort'))
    .map((port) => ({ port: get(port, 'port'), protocol: get(port, 'protocol'), nodePort: null }));
  return [candidate('Delete each `nodePort`, by setting it to `null`', addEntry(map, 'ports', ports))];
}

/** Makes the patch that sets one field remove the other. */
function cleared(name: string, { at, name: newName }: Side, trace: Trace): Candidate[] {
  if (name === 'type') return [candidate(`Remove ${code(newName)}`, remove(at))];
  const applied = operationWith(trace, at);
  if (applied) {
    const { step, operation } = applied;
    const removal = { op: 'remove', path: pointerTo(parsePointer(operation.path).with(-1, name)) };
    return [
      candidate(
        `Remove ${code(name)} in the same patch`,
        insertItem(operationList(step), operation.index + 1, removal),
      ),
    ];
  }
  const map = siteOf(at)?.parent?.node;
  return map?.kind === 'map'
    ? [candidate(`Delete ${code(name)}, by setting it to \`null\``, addEntry(map, name, null))]
    : [];
}
