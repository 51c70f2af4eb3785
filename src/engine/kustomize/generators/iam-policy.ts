import { fail } from '../../failure.ts';
import { type MapNode, scalar, setIn } from '../../yaml/node.ts';
import { fromPlain } from '../../yaml/plain.ts';
import { type Decoded, embedded, named, spanOf, string, struct } from '../decoding/shape.ts';
import type { BuiltinGenerator } from '../plugin.ts';

const CONFIG = struct(
  'builtins.IAMPolicyGeneratorPlugin',
  embedded('IAMPolicyGeneratorArgs', {
    cloud: named('types.Cloud', string),
    kubernetesService: struct('types.KubernetesService', { name: string, namespace: string }),
    serviceAccount: struct('types.ServiceAccount', { name: string, projectId: string }),
  }),
);

/** Generates a ServiceAccount that is annotated with a Google Cloud service account. */
export const IAM_POLICY: BuiltinGenerator<Decoded<typeof CONFIG>> = {
  kind: 'IAMPolicyGenerator',
  shape: CONFIG,
  configure: (config) => ({
    action: 'generate',
    title: `generate ${config.kubernetesService.name}`,
    at: config.node,
    generate() {
      const { cloud, kubernetesService, serviceAccount } = config;
      if (cloud !== 'gke') fail({ kind: 'iam-cloud-unsupported', at: spanOf(config, 'cloud'), cloud });
      const annotations = {
        'iam.gke.io/gcp-service-account': `${serviceAccount.name}@${serviceAccount.projectId}.iam.gserviceaccount.com`,
      };
      let node = fromPlain(
        { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { annotations } },
        serviceAccount.node,
      );
      for (const field of ['name', 'namespace'] as const) {
        const text = kubernetesService[field];
        if (text)
          node = setIn(node, ['metadata', field], scalar(text, 'untagged', 'plain', spanOf(kubernetesService, field)));
      }
      return [node as MapNode];
    },
  }),
};
