import type { Scalar } from '../../yaml/node.ts';

export type FluxEvent = { kind: 'component-skipped'; entry: Scalar };
