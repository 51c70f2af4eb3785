import type { ViaFailure } from '../../../gitops/failures.ts';
import { type Entry, fluxApp } from '../../entry.ts';
import { error, type FailureRules, type Finding } from '../../finding.ts';
import { code } from '../../shared/wording.ts';

type Failure = Exclude<ViaFailure, { kind: 'source-unknown' }>;

export const VIA_FAILURES: FailureRules<Failure> = {
  'via-not-found': (failure) =>
    report(failure, `${code(failure.where)} has no Kustomization or Application ${code(failure.wanted)}`),
  'via-ambiguous': (failure) => report(failure, `${code(failure.where)} has more than one ${code(failure.wanted)}`),
};

function report({ at, known }: Failure, message: string): Finding[] {
  return error('via-not-found', {
    message,
    at,
    label: 'looked here',
    why: 'A build starts from `FILE#NAME`. Each later entry is the `NAME` or `NAMESPACE/NAME` of an object that the build before it prints.',
    notes: known.length > 0 ? [`It has ${known.slice(0, 20).map(code).join(', ')}.`] : [],
  });
}

export const VIA_NOT_FOUND: readonly Entry[] = [
  {
    code: 'via-not-found',
    title: 'The Kustomization or Application to build is not there',
    explanation:
      'The object was renamed or moved, or its parent no longer delivers it. Choose the build again, or correct `--via`.',
    messages: { patchlab: ["no Flux Kustomization or Argo CD Application '…' in '…'", "'…' in '…' can be any of: "] },
    example: () => ({ ...fluxApp(''), via: ['cluster/shop.yaml#store'] }),
  },
];
