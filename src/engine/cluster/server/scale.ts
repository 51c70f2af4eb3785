// The `scale` subresource: a small object of its own kind that stands for `spec.replicas`.
import type { LabelSelector } from 'kubernetes-types/meta/v1.d.ts';
import { type GoType, goTypeOf } from '../../schema/go-types.ts';
import type { Kind, ScalePaths } from '../api/kind.ts';
import { type KubeObject, valueAt } from '../api/object.ts';
import { decodeAs } from '../built-in/codec.ts';
import { placed } from './spans.ts';
import type { Stored } from './store.ts';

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
  const labels = Object.entries(selector?.matchLabels ?? {}).map(([key, value]) => `${key}=${value}`);
  const scale: KubeObject = {
    apiVersion: 'autoscaling/v1',
    kind: 'Scale',
    metadata: { name, namespace, uid, resourceVersion, creationTimestamp },
    spec: { replicas: valueAt(object, paths.replicas) },
    status: {
      replicas: valueAt(object, paths.statusReplicas),
      selector: paths.selector ? valueAt(object, paths.selector) : labels.join(','),
    },
  };
  const decoded = SCALE.decode(scale).object;
  return { object: decoded, node: placed(decoded, node) };
}
