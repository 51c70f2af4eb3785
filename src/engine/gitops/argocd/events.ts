import type { Kustomization } from '../../kustomize/kustomization/fields.ts';
import type { Resource } from '../../resource/resource.ts';
import type { MapNode, Node, Scalar } from '../../yaml/node.ts';
import type { AppSource } from './application.ts';

export type ArgoEvent =
  | SourceEvent
  | VariableEvent
  | ParameterEvent
  | { readonly kind: 'argocd-source-file'; readonly document: Node }
  /** An override as it is written, and the `images` of the kustomization that it is added to. */
  | { readonly kind: 'argocd-image'; readonly at: Scalar; readonly own: Kustomization['images'] };

/** A source, with the `.argocd-source` files of its folder merged in. */
export interface SourceEvent {
  readonly kind: 'argocd-source';
  readonly source: AppSource;
  readonly dir: string;
  /** For a plain folder: the files that `include` and `exclude` chose from, by their paths from `dir`. */
  files?: readonly string[];
  /** Missing where the source failed. */
  resources?: readonly Resource[];
}

/** A build variable that had no value to give. An `unknown` one has a value in Argo CD, and an `unset` one does not. */
export interface VariableEvent {
  readonly kind: 'argocd-variable';
  readonly at: Scalar;
  readonly name: string;
  readonly state: 'unknown' | 'unset';
}

/** A parameter that an ApplicationSet's template asks for, and that its generator does not give. */
export interface ParameterEvent {
  readonly kind: 'argocd-parameter';
  readonly at: Scalar;
  /** Braces included. */
  readonly action: string;
  readonly name: string;
  readonly parameters: MapNode;
}
