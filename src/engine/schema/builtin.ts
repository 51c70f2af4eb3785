import { type Catalog, schemaOf } from './catalog.ts';
import kubectlTable from './kubectl.generated.json' with { type: 'json' };
import kustomizeTable from './kustomize.generated.json' with { type: 'json' };
import type { Schema } from './schema.ts';
import { tableCatalog } from './table.ts';

/** The only value that `openapi.version` may have. */
export const KUSTOMIZE_KUBERNETES_VERSION = 'v1.21.2';

export const KUSTOMIZE_KUBERNETES: Catalog = tableCatalog(kustomizeTable, kubectlTable);

/** kustomize always has a schema for the kind Kustomization, whichever other schema it uses. */
export const KUSTOMIZE_OWN_KINDS: Catalog = tableCatalog({
  apiVersions: {
    'kustomize.config.k8s.io/v1beta1': {
      package: 'kustomize',
      kinds: ['Kustomization'],
      namespaced: [],
      clusterScoped: [],
    },
  },
  packages: { kustomize: { Kustomization: 'configMapGenerator:[]any:merge:name secretGenerator:[]any:merge:name' } },
});

/** Kubernetes 1.21.2, as kustomize reads it. */
export const KUSTOMIZE_SCHEMA: Schema = schemaOf([KUSTOMIZE_KUBERNETES, KUSTOMIZE_OWN_KINDS]);

/** Kubernetes 1.34.3, as kubectl reads it. Use this newer schema to ask whether a field exists. */
export const KUBECTL_SCHEMA: Schema = schemaOf([tableCatalog(kubectlTable)]);
