// `configurations`, `crds` and `openapi`, mostly for the custom kind Runner.

import type { Fields } from '../plain-values.ts';
import type { KustomizationBuilder } from './kustomization-builder.ts';
import { asJson, some } from './values.ts';

const runner = (path: string, create = false): Fields[] => [{ kind: 'Runner', path, create }];

const SECTIONS: Fields = {
  nameReference: [
    { kind: 'ConfigMap', fieldSpecs: runner('spec/config') },
    { kind: 'Secret', version: 'v1', fieldSpecs: runner('spec/steps/run') },
  ],
  images: runner('spec/image'),
  replicas: runner('spec/size', true),
  namespace: runner('spec/home', true),
  namePrefix: runner('spec/steps[]/name'),
  nameSuffix: [{ kind: 'Service', path: 'spec/ports/name' }],
  commonLabels: runner('spec/selector', true),
  labels: [{ path: 'spec/tagged', kind: 'Service', create: true }],
  templateLabels: runner('spec/pod/labels', true),
  commonAnnotations: runner('spec/steps/notes', true),
  varReference: [...runner('spec/steps/run'), { kind: 'ConfigMap', path: 'data' }],
};

const DEFINITIONS: Fields = {
  'example.com/v1.Runner': {
    Schema: { properties: { apiVersion: {}, kind: {}, metadata: {}, spec: { $ref: 'example.com/v1.Spec' } } },
  },
  'example.com/v1.Spec': {
    Schema: {
      properties: {
        config: { 'x-kubernetes-object-ref-api-version': 'v1', 'x-kubernetes-object-ref-kind': 'Secret' },
        image: { 'x-kubernetes-identity': '' },
        pod: { 'x-kubernetes-annotation': '' },
      },
    },
  },
};

const STEPS = {
  type: 'array',
  items: { type: 'object' },
  'x-kubernetes-patch-merge-key': 'name',
  'x-kubernetes-patch-strategy': 'merge',
};

const SCHEMA: Fields = {
  definitions: {
    Runner: {
      type: 'object',
      properties: { spec: { type: 'object', properties: { steps: STEPS } } },
      'x-kubernetes-group-version-kind': [{ group: 'example.com', version: 'v1', kind: 'Runner' }],
    },
  },
};

export function addConfiguration(builder: KustomizationBuilder): void {
  builder.add('configurations', builder.configFile('configuration', some(builder.random, SECTIONS, 0.4)));
}

export function addCrds(builder: KustomizationBuilder): void {
  builder.add(
    'crds',
    builder.random.chance(0.5)
      ? builder.configFile('crd', DEFINITIONS)
      : builder.file('crd', asJson(DEFINITIONS), 'json'),
  );
}

export function addOpenapi(builder: KustomizationBuilder): void {
  builder.fields.openapi = {
    path: builder.random.chance(0.5)
      ? builder.configFile('schema', SCHEMA)
      : builder.file('schema', asJson(SCHEMA), 'json'),
  };
}
