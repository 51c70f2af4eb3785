// Random repositories whose overlays share a base, Components and transformers, but differ in what those meet.
import fc from 'fast-check';
import type { Files } from '../../api.ts';
import { deployment, documents, yamlOf } from '../../testing/explained.ts';

export interface Repository {
  readonly files: Files;
  /** The folders that are deployed. */
  readonly overlays: readonly string[];
}

const POD = '/spec/template/spec';
const COMPONENT = { apiVersion: 'kustomize.config.k8s.io/v1alpha1', kind: 'Component' };

/** Fields of a kustomization, and the files beside it. */
type Part = readonly [fields: Record<string, unknown>, files?: Record<string, unknown>];

const operations = (file: string, list: object[], target: object = { kind: 'Deployment' }): Part => [
  { patches: [{ path: file, target }] },
  { [file]: `# ${file}\n${yamlOf(list)}` },
];

const merge = (file: string, container: object, name = 'api'): Part => {
  const spec = { template: { spec: { containers: [{ name: 'app', ...container }] } } };
  return [
    { patches: [{ path: file }] },
    { [file]: { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name }, spec } },
  ];
};

const COPY_REGION = {
  source: { kind: 'ConfigMap', name: 'values', fieldPath: 'data.region' },
  targets: [
    { select: { kind: 'Deployment' }, fieldPaths: ['spec.template.spec.containers.0.env.[name=REGION].value'] },
  ],
};

/** Each suits some overlays and fails, or does nothing, in others. */
const SHARED_PARTS: readonly Part[] = [
  operations('tolerate.yaml', [{ op: 'add', path: `${POD}/tolerations/-`, value: { key: 'spot' } }]),
  operations('pool.yaml', [{ op: 'add', path: `${POD}/nodeSelector/pool`, value: 'web' }]),
  operations('proxy.yaml', [{ op: 'replace', path: `${POD}/containers/1/image`, value: 'proxy:2' }]),
  operations('trace.yaml', [{ op: 'add', path: `${POD}/containers/0/args/-`, value: '--trace' }]),
  operations('tls.yaml', [{ op: 'add', path: `${POD}/containers/0/args/-`, value: '--tls' }]),
  operations('quiet.yaml', [{ op: 'remove', path: `${POD}/containers/0/args/1` }]),
  operations('anywhere.yaml', [{ op: 'remove', path: `${POD}/nodeSelector` }]),
  operations('owner.yaml', [{ op: 'add', path: '/metadata/annotations', value: { owner: 'shop' } }]),
  operations('scale.yaml', [{ op: 'add', path: '/spec/replicas', value: 3 }], { kind: 'Deployment', name: 'api2' }),
  merge('debug.yaml', { args: ['--debug'] }),
  merge('level.yaml', { env: [{ name: 'LEVEL', value: 'debug' }] }),
  merge('second.yaml', { tty: true }, 'api2'),
  [{ replicas: [{ name: 'api2', count: 2 }] }],
  [{ images: [{ name: 'apps', newTag: '9' }] }],
  [{ configMapGenerator: [{ name: 'extra', literals: ['B=2'] }] }],
  [{ configMapGenerator: [{ name: 'extra', behavior: 'merge', literals: ['C=3'] }] }],
  [{ replacements: [COPY_REGION] }],
  [{ commonLabels: { team: 'shop' } }],
];

const BASE_PARTS: readonly Part[] = [
  [{ commonLabels: { version: 'v1' } }],
  [{ configMapGenerator: [{ name: 'settings', literals: ['A=1'] }] }],
  [
    {
      commonAnnotations: { tier: 'low' },
      patchesJson6902: [
        {
          target: { group: 'apps', version: 'v1', kind: 'Deployment', name: 'api' },
          patch: yamlOf([{ op: 'add', path: '/metadata/annotations/tier', value: 'high' }]),
        },
      ],
    },
  ],
  merge('serve.yaml', { args: ['serve'] }),
];

const OVERLAY_PARTS = (name: string): readonly Part[] => [
  [{ namePrefix: `${name}-` }],
  [{ namespace: name }],
  [{ commonAnnotations: { tier: name } }],
  [{ configMapGenerator: [{ name: 'extra', literals: ['A=1'] }] }],
  [{ resources: ['api2.yaml'] }, { 'api2.yaml': deployment('api2', { image: 'apps:1', args: ['a', 'b'] }) }],
  [{ resources: ['../../shared/monitoring'] }],
  [{ transformers: ['../../shared/labels'] }],
  [{ replacements: [COPY_REGION] }],
];

const workload = fc
  .record(
    {
      args: fc.constantFrom(['--a'], ['--a', '--b']),
      tolerations: fc.constant([{ key: 'dedicated' }]),
      nodeSelector: fc.constant({ disk: 'ssd' }),
      hasProxy: fc.constant(true),
      annotations: fc.constant({ runbook: 'api' }),
    },
    { requiredKeys: [] },
  )
  .map(({ args, hasProxy, annotations, ...pod }) => {
    const app = { name: 'app', image: 'app:1', args, env: [{ name: 'REGION', value: 'none' }] };
    const containers = [app, ...(hasProxy ? [{ name: 'proxy', image: 'proxy:1' }] : [])];
    const api = { ...deployment('api', {}, { containers, ...pod }), metadata: { name: 'api', annotations } };
    const local = { 'config.kubernetes.io/local-config': 'true' };
    return documents(api, {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: 'values', annotations: local },
      data: { region: 'eu-west' },
    });
  });

const NAMESPACE = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } };

function folder(dir: string, parts: readonly Part[]): Record<string, string> {
  const kustomization: Record<string, unknown> = {};
  const files: Record<string, unknown> = {};
  for (const [fields, beside] of parts) {
    Object.assign(files, beside);
    for (const [field, value] of Object.entries(fields)) {
      const earlier = kustomization[field];
      kustomization[field] = Array.isArray(earlier) ? earlier.concat(value) : value;
    }
  }
  const all = Object.entries({ ...files, 'kustomization.yaml': kustomization });
  return Object.fromEntries(all.map(([name, content]) => [`${dir}/${name}`, yamlOf(content)]));
}

const some = <T>(choices: readonly T[], minLength: number, maxLength: number): fc.Arbitrary<T[]> =>
  fc.shuffledSubarray([...choices], { minLength, maxLength });

function overlay(name: string): fc.Arbitrary<Record<string, string>> {
  const components = some(['../../components/one', '../../components/two'], 1, 2);
  return fc
    .tuple(fc.option(workload, { freq: 2 }), components, some(OVERLAY_PARTS(name), 0, 3))
    .map(([own, components, parts]) => {
      const start: Part = own ? [{ resources: ['api.yaml'] }, { 'api.yaml': own }] : [{ resources: ['../../base'] }];
      return folder(`overlays/${name}`, [start, [{ components }], ...parts]);
    });
}

const ALWAYS = {
  ...folder('shared/monitoring', [
    [{ resources: ['namespace.yaml', 'agent.yaml'] }],
    [
      {},
      {
        'namespace.yaml': NAMESPACE,
        'agent.yaml': { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'agent' } },
      },
    ],
  ]),
  ...folder('shared/labels', [
    [
      { resources: ['labels.yaml'] },
      {
        'labels.yaml': {
          apiVersion: 'builtin',
          kind: 'LabelTransformer',
          metadata: { name: 'cost' },
          labels: { cost: 'retail' },
          fieldSpecs: [{ path: 'metadata/labels', create: true }],
        },
      },
    ],
  ]),
  ...folder('overlays/canary', [[{ resources: ['../prod'], nameSuffix: '-canary' }]]),
};

export const repository: fc.Arbitrary<Repository> = fc
  .record({
    api: workload,
    hasNamespace: fc.boolean(),
    base: some(BASE_PARTS, 0, 2),
    one: some(SHARED_PARTS, 1, 2),
    two: some(SHARED_PARTS, 1, 1),
    overlays: fc.tuple(overlay('dev'), overlay('staging'), overlay('prod')),
  })
  .map(({ api, hasNamespace, base, one, two, overlays }) => ({
    overlays: ['dev', 'staging', 'prod', 'canary'].map((name) => `overlays/${name}`),
    files: Object.assign(
      folder('base', [
        [{ resources: ['api.yaml'] }, { 'api.yaml': api }],
        hasNamespace ? [{ resources: ['namespace.yaml'] }, { 'namespace.yaml': NAMESPACE }] : [{}],
        ...base,
      ]),
      folder('components/one', [[COMPONENT], ...one]),
      folder('components/two', [[COMPONENT], ...two]),
      ALWAYS,
      ...overlays,
    ),
  }));
