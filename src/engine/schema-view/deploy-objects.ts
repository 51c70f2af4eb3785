// The fields of a Flux Kustomization and of an Argo CD Application, for completion and hover.
import { APPLICATION_SPEC } from '../gitops/argocd/application.ts';
import { FLUX_GROUP, FLUX_SPEC } from '../gitops/flux/object.ts';
import type { FieldSchema, KindName } from '../schema/schema.ts';
import { describedSchema } from './config.ts';

const SHARED = {
  patch: 'A strategic merge patch or a JSON patch, as text.',
  target: 'Which resources the patch is for, by the names that they have before this object renames or moves them.',
  components: 'Components to add after those of the folder, by their paths from it.',
  ignoreMissingComponents: 'Skips a component whose folder does not exist.',
  namePrefix: "Takes the place of the folder's own `namePrefix`.",
  nameSuffix: "Takes the place of the folder's own `nameSuffix`.",
  patches: "Run after the folder's own `patches`, and before its namespace, prefix, labels and images.",
};

const FLUX = describedSchema(FLUX_SPEC, {
  descriptions: {
    ...SHARED,
    'spec.path':
      'The folder to build, from the root of the source. Without a kustomization, every YAML file below it counts.',
    sourceRef: 'The repository or artifact that holds `path`.',
    targetNamespace: "Takes the place of the folder's own `namespace`.",
    images: "An entry takes the place of the folder's whole entry of the same `name`.",
    commonMetadata: 'Labels and annotations for every resource. Selectors and pod templates are left alone.',
    postBuild: 'Variables that are filled in last, in the text that kustomize has printed.',
    substitute: 'Values for `${NAME}`. They win over those of `substituteFrom`.',
    substituteFrom: "ConfigMaps and Secrets in this object's namespace, whose keys are variables. Later ones win.",
    optional: 'Lets the build go on if there is no such ConfigMap or Secret.',
  },
  choices: {
    'sourceRef.kind': ['GitRepository', 'OCIRepository', 'Bucket', 'ExternalArtifact'],
    'substituteFrom.kind': ['ConfigMap', 'Secret'],
  },
});

const ARGO_CD = describedSchema(APPLICATION_SPEC, {
  descriptions: {
    ...SHARED,
    'source.path': 'The folder to render, from the root of the repository.',
    'sources.path': 'The folder to render, from the root of the repository.',
    sources: 'Several sources, whose resources are put together. With it, `source` is ignored.',
    kustomize: "Edits to the folder's kustomization, made before it is built.",
    directory: 'Which files to take from a folder that has no kustomization.',
    images: 'Overrides, written as `name:tag` or `name=other:tag`.',
    commonLabels: 'Labels for every resource, and for selectors too unless `labelWithoutSelector` is set.',
    'kustomize.namespace': "Takes the place of the folder's own `namespace`.",
    'destination.namespace': 'For the resources that have no namespace of their own.',
  },
  choices: {},
});

/** The schema of `spec`. Only the fields that decide the output are described in full, so rules must not go by it. */
export function deployObjectSpec({ apiVersion, kind }: KindName): FieldSchema | undefined {
  if (kind === 'Kustomization' && apiVersion.startsWith(`${FLUX_GROUP}/`)) return FLUX;
  return kind === 'Application' && apiVersion.startsWith('argoproj.io/') ? ARGO_CD : undefined;
}
