// The `scale` subresource: a small object of its own kind that stands for `spec.replicas`.
import type { LabelSelector } from 'kubernetes-types/meta/v1.d.ts';
import { type GoType, goTypeOf } from '../../schema/go-types.ts';
import type { Node } from '../../yaml/node.ts';
import type { Kind, ScalePaths } from '../api/kind.ts';
import { type KubeObject, valueAt } from '../api/object.ts';
import { invalid } from '../api/refusal.ts';
import { decodeAs } from '../built-in/codec.ts';
import { Field } from '../validation/field.ts';
import { placed } from './spans.ts';
import type { Stored } from './store.ts';
import { about } from './write.ts';

const SCALE_TYPE = goTypeOf('autoscaling/v1', 'Scale') as GoType;

export const SCALE: Pick<Kind, 'goType' | 'decode' | 'setDefaults'> = {
  goType: SCALE_TYPE,
  decode: (value) => decodeAs(SCALE_TYPE, value),
  setDefaults() {},
};

export interface Scalable {
  readonly replicas?: number;
  readonly selector?: LabelSelector;
}

export const REPLICAS = ['spec', 'replicas'];

const BUILT_IN_PATHS: ScalePaths = { replicas: REPLICAS, statusReplicas: ['status', 'replicas'] };

export function scaleOf({ object, node }: Stored, paths = BUILT_IN_PATHS): Stored {
  const { name, namespace, uid, resourceVersion, creationTimestamp } = object.metadata;
  const selector = paths === BUILT_IN_PATHS ? (object.spec as Scalable).selector : undefined;
  const scale: KubeObject = {
    apiVersion: 'autoscaling/v1',
    kind: 'Scale',
    metadata: { name, namespace, uid, resourceVersion, creationTimestamp },
    spec: { replicas: valueAt(object, paths.replicas) },
    status: {
      replicas: valueAt(object, paths.statusReplicas),
      selector: paths.selector ? valueAt(object, paths.selector) : selectorText(selector),
    },
  };
  const decoded = SCALE.decode(scale).object;
  return { object: decoded, node: placed(decoded, node) };
}

/** The Scale is validated before the object that it stands for, so a refusal names the Scale. */
export function checkScale(scale: KubeObject, sent: Node): void {
  const replicas = new Field(scale as { spec?: Scalable }).at('spec').at('replicas');
  replicas.mustBeAtLeast(0);
  if (replicas.errors.length > 0)
    throw about(
      sent,
      invalid({ apiVersion: 'autoscaling/v1', kind: 'Scale' }, scale.metadata.name ?? '', replicas.errors),
    );
}

/** As `kubectl get -l` takes it (apimachinery: pkg/labels/selector.go). */
function selectorText({ matchLabels = {}, matchExpressions = [] }: LabelSelector = {}): string {
  const requirements = [
    ...Object.entries(matchLabels).map(([key, value]) => ({ key, text: `${key}=${value}` })),
    ...matchExpressions.map(({ key, operator, values }) => ({
      key,
      text: values
        ? `${key} ${operator.toLowerCase()} (${values.toSorted()})`
        : `${operator === 'Exists' ? '' : '!'}${key}`,
    })),
  ];
  return requirements
    .sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key))
    .map(({ text }) => text)
    .join(',');
}
