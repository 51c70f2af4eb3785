// The `scale` subresource: a small object of its own kind that stands for `spec.replicas`.
import type { LabelSelector } from 'kubernetes-types/meta/v1.d.ts';
import { type GoType, goTypeOf } from '../../schema/go-types.ts';
import type { Kind } from '../api/kind.ts';
import type { KubeObject } from '../api/object.ts';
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

export function scaleOf({ object, node }: Stored): Stored {
  const { name, namespace, uid, resourceVersion, creationTimestamp } = object.metadata;
  const { replicas, selector } = object.spec as Scalable;
  const labels = Object.entries(selector?.matchLabels ?? {}).map(([key, value]) => `${key}=${value}`);
  const scale: KubeObject = {
    apiVersion: 'autoscaling/v1',
    kind: 'Scale',
    metadata: { name, namespace, uid, resourceVersion, creationTimestamp },
    spec: { replicas },
    status: { replicas: (object.status as Scalable | undefined)?.replicas, selector: labels.join(',') },
  };
  const decoded = SCALE.decode(scale).object;
  return { object: decoded, node: placed(decoded, node) };
}
