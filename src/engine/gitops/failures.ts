import type { Messages } from '../failure.ts';
import type { Span } from '../yaml/node.ts';
import type { ArgoFailure } from './argocd/failures.ts';
import type { DeployedSource } from './deployer.ts';
import type { FluxFailure } from './flux/failures.ts';

export type GitopsFailure = ViaFailure | FluxFailure | ArgoFailure;

interface Lookup {
  at: Span;
  wanted: string;
  /** A file, or the id of the build before. */
  where: string;
  /** The entries that would do in place of `wanted`. */
  known: readonly string[];
}

/** The real tools are told which object and which folder to build, so these failures are Patchlab's own. */
export type ViaFailure =
  | ({ kind: 'via-not-found' } & Lookup)
  | ({ kind: 'via-ambiguous' } & Lookup)
  | { kind: 'source-unknown'; at: Span; source: DeployedSource };

export const VIA_MESSAGES: Messages<ViaFailure> = {
  'via-not-found': ({ wanted, where }) => `no Flux Kustomization or Argo CD Application '${wanted}' in '${where}'`,
  'via-ambiguous': ({ wanted, where, known }) => `'${wanted}' in '${where}' can be any of: ${known.join(', ')}`,
  'source-unknown': ({ source }) => `Patchlab needs to be told which folder holds the source '${source.id}'`,
};
