import { goQuote } from '../../../go-format.ts';
import { NANOS_PER_UNIT, nanosOf } from '../../api/quantity.ts';
import type { Field } from '../field.ts';

/** Adds a warning about a field. Its text starts with the field's name, unless that name is empty. */
export type Warn = (field: Field<unknown>, text: string) => void;

export function warnOfFractionalBytes(amount: Field<string | undefined>, warn: Warn): void {
  if (nanosOf(amount.value) % NANOS_PER_UNIT !== 0n)
    warn(amount, `fractional byte value ${goQuote(amount.value ?? '')} is invalid, must be an integer`);
}

/** kubernetes: pkg/api/node/util.go. */
const DEPRECATED_NODE_LABELS = new Map([
  ['beta.kubernetes.io/arch', 'deprecated since v1.14; use "kubernetes.io/arch" instead'],
  ['beta.kubernetes.io/os', 'deprecated since v1.14; use "kubernetes.io/os" instead'],
  ['failure-domain.beta.kubernetes.io/region', 'deprecated since v1.17; use "topology.kubernetes.io/region" instead'],
  ['failure-domain.beta.kubernetes.io/zone', 'deprecated since v1.17; use "topology.kubernetes.io/zone" instead'],
  ['beta.kubernetes.io/instance-type', 'deprecated since v1.17; use "node.kubernetes.io/instance-type" instead'],
  ['node-role.kubernetes.io/master', 'use "node-role.kubernetes.io/control-plane" instead'],
]);

export function warnOfNodeLabel(key: Field<string | undefined>, warn: Warn, start = `${key.value} is `): void {
  const advice = DEPRECATED_NODE_LABELS.get(key.value ?? '');
  if (advice) warn(key, start + advice);
}
