import { type Entry, fluxApp } from '../../entry.ts';
import { failures } from '../../finding.ts';
import { headOf } from '../../shared/spans.ts';

export const FLUX_HELM_DISABLED: Entry = {
  code: 'flux-helm-disabled',
  title: 'Flux does not build helmCharts',
  explanation:
    'Flux runs kustomize without Helm, and has no option to change that. Deploy the chart with a HelmRelease.',
  messages: { flux: ['kustomize build failed: …must specify --enable-helm'] },
  example: () => fluxApp('', { 'shop/kustomization.yaml': 'helmCharts:\n- name: shop\n' }),
};

export const HELM_FAILURES = failures('flux-helm-disabled', {
  'flux-helm-disabled': ({ at }) => ({
    message: 'Flux cannot build this Helm chart',
    at: headOf(at),
    label: 'needs `--enable-helm`',
    why: 'Flux runs kustomize without Helm. A chart is deployed with a HelmRelease, whose `postRenderers` take patches.',
  }),
});
