import type { FailureOf } from '../../../failure.ts';
import { ignoredBy, withDefaults } from '../../../gitops/flux/source-ignore.ts';
import { code } from '../../../words.ts';
import { remove } from '../../../yaml/edit/index.ts';
import { candidate } from '../../candidate.ts';
import type { Entry } from '../../entry.ts';
import { DEPLOYMENT, fluxApp } from '../../examples.ts';
import { error, type FailureRules } from '../../finding.ts';
import { headOf } from '../../shared/spans.ts';
import { keptFromController } from '../flux/flux-build-differs.ts';
import { ignoring, SCANS } from '../flux/generated.ts';

export const STRAY_YAML: readonly Entry[] = [
  {
    code: 'stray-yaml',
    title: 'Flux reads a file that is not a manifest',
    explanation:
      'In a folder without a kustomization, every YAML file is a manifest, even Helm values or a JSON patch. Add a `kustomization.yaml`, or name the file in `.sourceignore`.',
    messages: { flux: ['failed to decode Kubernetes YAML from …: missing', 'failed to decode Kubernetes YAML from'] },
    example: () => fluxApp('', { 'shop/app.yaml': DEPLOYMENT, 'shop/values.yaml': 'replicas: 2\n' }),
  },
];

export const STRAY_FAILURES: FailureRules<FailureOf<'flux-stray-yaml'>> = {
  'flux-stray-yaml'({ at, source: { file, text }, stop: { failure } }, trace) {
    const document = failure.kind === 'missing-identity' ? failure.document : undefined;
    const hasManifests = /^kind:/m.test(text) && /^metadata:/m.test(text) && document !== undefined;
    const isKept = keptFromController(file, trace) ?? ignoredBy(withDefaults([], '.'), file);
    return error('stray-yaml', {
      message: `${hasManifests ? `Part of ${code(file)}` : code(file)} is not a manifest, but Flux reads it as one`,
      at: document ? headOf(document) : at,
      label: 'not a Kubernetes object',
      why: SCANS,
      notes: isKept
        ? ['This stops only `flux build`. The controller never sees the file, since the source leaves it out.']
        : [],
      candidates: () =>
        hasManifests ? [candidate('Remove this document', remove(document))] : [ignoring(file, trace)],
    });
  },
};
