import type { Node, Scalar } from '../../yaml/node.ts';
import type { UnknownField } from '../top.ts';
import type { Variables } from './variables.ts';

export type FluxEvent =
  /** Of the folder's own kustomization. */
  | { kind: 'fields-dropped'; document: Node; errors: readonly UnknownField[] }
  | { kind: 'component-skipped'; entry: Scalar; dir: string }
  | { kind: 'image-replaced'; own: Node; entry: Node }
  /** Only where substitution runs. */
  | { kind: 'variables'; variables: Variables };
