// Fields that Kubernetes takes only one of. A merge keeps the old one beside the new.

import { parsePointer, pointerTo } from '../../../patch/pointer.ts';
import type { FieldSchema } from '../../../schema-view/view.ts';
import { entriesOf, get, isNull, itemsOf, type Node, type Scalar, textOf } from '../../../yaml/node.ts';
import { containerPatch, type Entry, mergePatch } from '../../entry.ts';
import { type Candidate, candidate, type Finding, warning } from '../../finding.ts';
import { addEntry, insertItem, remove, siteOf } from '../../shared/edits.ts';
import { operationList } from '../../shared/json-patch/json-step.ts';
import { operationWith, patchWith } from '../../shared/patch-text.ts';
import type { Trace } from '../../shared/steps.ts';
import { code, nameOf } from '../../shared/wording.ts';
import type { FieldCheck, Printed } from './printed.ts';

export const EXCLUSIVE_FIELDS_BOTH_SET: Entry = {
  code: 'exclusive-fields-both-set',
  title: 'The merge keeps a field that excludes the new one',
  explanation:
    'A merge adds and changes fields, and removes none unasked, so `value` stays beside a new `valueFrom`. Set the old field to `null`.',
  messages: {
    server: [
      'may not be specified when `value` is not empty',
      'may not specify more than 1',
      'may not be specified when strategy',
    ],
  },
  example: () =>
    mergePatch(containerPatch('env:\n- name: MODE\n  valueFrom:\n    configMapKeyRef: {name: settings, key: mode}\n')),
};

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

export const exclusiveFields: FieldCheck = {
  test: (node, field) =>
    (ONE_OF.has(field.typeName) || RULED_OUT.has(field.typeName)) && conflictsIn(node, field).length > 0,
  report: (maps, trace) =>
    maps.flatMap((map) => conflictsIn(map.node, map.field).flatMap(([a, b]) => bothSet(map, a, b, trace))),
};

function isSet(value: Node | undefined): boolean {
  return value !== undefined && !isNull(value) && (value.kind !== 'scalar' || value.text !== '');
}

function conflictsIn(map: Node, field: FieldSchema): [Side, Side][] {
  const sides = (owner: Node | undefined, names: readonly string[]): Side[] =>
    entriesOf(owner).flatMap(([at, value]) =>
      names.includes(at.text) && isSet(value) ? { name: at.text, text: code(at.text), at } : [],
    );
  const group = ONE_OF.get(field.typeName);
  if (group) {
    const [a, b] = sides(map, group.length > 0 ? group : field.fieldNames.filter((name) => name !== 'name'));
    return a && b ? [[a, b]] : [];
  }
  const at = get(map, 'type') as Scalar;
  const ports = textOf(at) === 'ClusterIP' ? itemsOf(get(map, 'ports')) : [];
  const [nodePort] = ports.flatMap((port) => sides(port, ['nodePort']));
  const barred = nodePort ? [nodePort] : sides(map, RULED_OUT.get(field.typeName)?.get(textOf(at)) ?? []);
  return barred.map((side) => [{ name: 'type', text: code(`type: ${at.text}`), at }, side]);
}

function bothSet({ resource, node, path }: Printed, a: Side, b: Side, trace: Trace): Finding[] {
  const stepOf = ({ at }: Side): number => patchWith(trace, at)?.index ?? -1;
  const [older, newer] = stepOf(a) > stepOf(b) ? [b, a] : [a, b];
  const isKept = stepOf(older) < stepOf(newer);
  const owner = code(
    textOf(path.length > 1 && typeof path.at(-1) === 'number' ? get(node, 'name') : undefined) ||
      String(path.findLast((step) => typeof step === 'string')),
  );
  return warning('exclusive-fields-both-set', {
    message: `${owner} of ${nameOf(resource)} ${isKept ? 'ends up with' : 'has'} both ${newer.text} and ${older.text}`,
    at: newer.at,
    label: `rules out ${older.text}`,
    why: `${isKept ? 'A patch keeps the fields that it does not mention. ' : ''}Kubernetes allows only one of these, and refuses the resource.`,
    related: { at: older.at, label: isKept ? 'still there' : 'also set' },
    candidates: () =>
      isKept
        ? older.name === 'nodePort'
          ? nodePortsCleared(node, newer)
          : cleared(older.name, newer, trace)
        : [older, newer].flatMap(({ name, at }) =>
            name === 'type' ? [] : candidate(`Remove ${code(name)}`, remove(at)),
          ),
  });
}

function nodePortsCleared(service: Node, { at }: Side): Candidate[] {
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
