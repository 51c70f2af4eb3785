import { ignoredBy, withDefaults } from '../../../gitops/flux/source-ignore.ts';
import { DEPLOYMENT, type Entry, fluxApp } from '../../entry.ts';
import { candidate, failures } from '../../finding.ts';
import { remove } from '../../shared/edits.ts';
import { headOf } from '../../shared/spans.ts';
import { code } from '../../shared/wording.ts';
import { keptFromController } from '../flux/flux-build-differs.ts';
import { ignoring, SCANS } from '../flux/generated.ts';

export const STRAY_YAML: Entry = {
  code: 'stray-yaml',
  title: 'Flux reads a file that is not a manifest',
  explanation:
    'In a folder without a kustomization, every YAML file is a manifest, even Helm values or a JSON patch. Add a `kustomization.yaml`, or name the file in `.sourceignore`.',
  messages: { flux: ['failed to decode Kubernetes YAML from …: missing', 'failed to decode Kubernetes YAML from'] },
  example: () => fluxApp('', { 'shop/app.yaml': DEPLOYMENT, 'shop/values.yaml': 'replicas: 2\n' }),
};

export const STRAY_FAILURES = failures('stray-yaml', {
  'flux-stray-yaml'({ at, source: { file, text }, stop: { failure } }, trace) {
    const document = failure.kind === 'missing-identity' ? failure.document : undefined;
    const hasManifests = /^kind:/m.test(text) && /^metadata:/m.test(text) && document !== undefined;
    const isKept = keptFromController(file, trace) ?? ignoredBy(withDefaults([], '.'), file);
    return {
      message: `${hasManifests ? `Part of ${code(file)}` : code(file)} is not a manifest, but Flux reads it as one`,
      at: document ? headOf(document) : at,
      label: 'not a Kubernetes object',
      why: SCANS,
      notes:
        isKept && 'This stops only `flux build`. The controller never sees the file, since the source leaves it out.',
      candidates: () => (hasManifests ? candidate('Remove this document', remove(document)) : ignoring(file, trace)),
    };
  },
});
