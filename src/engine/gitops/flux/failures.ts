import { type Messages, type Stop, wordedBy } from '../../failure.ts';
import { goQuote } from '../../go-format.ts';
import { kustomizeMessage } from '../../kustomize/messages.ts';
import { idOf } from '../../resource/identity.ts';
import type { MapNode, Node, Scalar, Source, Span } from '../../yaml/node.ts';
import type { DeployedSource } from '../deployer.ts';
import type { UnknownSource, Variables } from './variables.ts';

interface Substitution {
  at: Span;
  /** Before any variable is filled in. */
  resource: MapNode;
  variables: Variables;
  problem: string;
}

export type FluxFailure =
  /** `root` is the folder that the path starts from, and `dir` where it leads. */
  | { kind: 'flux-path-invalid'; at: Scalar; root: string; dir: string; shown: string; source: DeployedSource }
  | { kind: 'flux-stray-yaml'; at: Span; source: Source; stop: Stop }
  | { kind: 'flux-component-not-local'; at: Scalar; dir: string }
  | { kind: 'flux-helm-disabled'; at: MapNode }
  | { kind: 'flux-source-absent'; at: Scalar; source: UnknownSource }
  | { kind: 'flux-variable-name'; at: Scalar }
  | ({ kind: 'flux-variable-syntax' } & Substitution)
  | ({ kind: 'flux-variable-breaks-yaml' } & Substitution)
  /** `node` is what `resource` became. Both that and `earlier` are from before the variables were filled in. */
  | { kind: 'flux-same-id'; at: Span; resource: MapNode; earlier: MapNode; node: MapNode }
  | { kind: 'flux-secret-not-base64'; at: Node; secret: MapNode; offset: number };

const MESSAGES: Messages<FluxFailure> = {
  'flux-path-invalid': ({ shown }) => `invalid resource path ${goQuote(shown)}`,
  'flux-stray-yaml': ({ stop }) => kustomizeMessage(stop),
  'flux-component-not-local': ({ at }) => `component path '${at.text}' must be local and relative <nil>`,
  'flux-helm-disabled': () => 'kustomize build failed: must specify --enable-helm',
  'flux-source-absent': ({
    at,
    source: {
      reference: { kind },
    },
  }) => `substitute from '${kind}/${at.text}' error: ${kind.toLowerCase()}s ${goQuote(at.text)} not found`,
  'flux-variable-name': ({ at }) =>
    `'${at.text}' var name is invalid, must match '^[_[:alpha:]][_[:alpha:][:digit:]]*$'`,
  'flux-variable-syntax': ({ problem }) => `variable substitution failed: ${problem}`,
  'flux-variable-breaks-yaml': ({ problem }) => `YAMLToJSON: ${problem}`,
  'flux-same-id': () => 'in Replace: id matched 2 resources',
  'flux-secret-not-base64': ({ secret, offset }) =>
    `failed to mask secret ${idOf(secret).name} sops data: illegal base64 data at input byte ${offset}`,
};

export function fluxMessage(stop: Stop): string {
  if (!(stop.failure.kind in MESSAGES)) return kustomizeMessage(stop);
  return stop.wrappers.reduce((text, wrap) => wrap(text), wordedBy(MESSAGES, stop.failure as FluxFailure));
}
