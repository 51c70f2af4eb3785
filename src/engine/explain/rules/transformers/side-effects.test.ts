import { describe, expect, it } from 'vitest';
import { codesOf, deployment, documents, oneLayer, problem, project } from '../../../testing/explained.ts';

const flat = (fields, ...resources) => oneLayer(documents(...resources), fields);
const object = (apiVersion, kind, name, rest = {}) => ({ apiVersion, kind, metadata: { name }, ...rest });

describe('a subject called default', () => {
  const binding = (namespace) =>
    object('rbac.authorization.k8s.io/v1', 'ClusterRoleBinding', 'scrape', {
      subjects: [{ kind: 'ServiceAccount', name: 'default', namespace }],
    });

  it('gets back a namespace outside the build', () => {
    const found = problem(flat({ namespace: 'shop' }, binding('monitoring')), 'subject-moved');
    expect(found.fixed().resources[0].subjects[0].namespace).toBe('monitoring');
  });

  it("draws nothing for a placeholder, or for the build's own namespace", () => {
    const own = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings', namespace: 'old' } };
    expect(codesOf(flat({ namespace: 'shop' }, binding('system')))).toEqual([]);
    expect(codesOf(flat({ namespace: 'shop' }, binding('old'), own))).toEqual([]);
  });
});

describe('labels in a selector for what is outside the build', () => {
  const labels = [{ pairs: { tier: 'web' }, includeSelectors: true }];

  it('are kept out of a Service with endpoints of its own', () => {
    const slice = {
      apiVersion: 'discovery.k8s.io/v1',
      kind: 'EndpointSlice',
      metadata: { name: 'mail-1', labels: { 'kubernetes.io/service-name': 'mail' } },
    };
    const service = object('v1', 'Service', 'mail', { spec: { clusterIP: 'None' } });
    const { resources } = problem(flat({ labels }, service, slice), 'selector-changed').fixed();
    expect(resources[0].spec).toEqual({ clusterIP: 'None' });
    expect(codesOf(flat({ labels }, service))).toEqual([]);
  });

  it('are kept out of a peer in another namespace', () => {
    const spec = { egress: [{ to: [{ namespaceSelector: {}, podSelector: { matchLabels: { app: 'dns' } } }] }] };
    const input = flat({ labels }, object('networking.k8s.io/v1', 'NetworkPolicy', 'dns', { spec }));
    expect(problem(input, 'selector-changed').fixed().resources[0].spec).toEqual(spec);
  });
});

it.each([
  ['the last word of a kind', object('mq.dev/v1', 'MessageBroker', 'api'), 'mq.dev/v1', { brokerRef: { name: 'api' } }],
  ['a scale target', deployment('api'), 'keda.sh/v1alpha1', { scaleTargetRef: { name: 'api' } }],
  ["Istio's host", object('v1', 'Service', 'api'), 'networking.istio.io/v1', { host: 'api' }],
])('a reference by %s follows a prefix once it is listed', (_, referent, apiVersion, spec) => {
  const input = flat({ namePrefix: 'eu-' }, referent, object(apiVersion, 'Rule', 'rule', { spec }));
  const { resources } = problem(input, 'name-reference-stale').fixed();
  expect(JSON.stringify(resources.find(({ kind }) => kind === 'Rule').spec)).toContain('"eu-api"');
});

it.each([
  [{ newName: 'mirror/app:2' }, 'mirror/app:2'],
  [{ newTag: 'sha256:0a1b' }, 'app@sha256:0a1b'],
])('the images entry %o is corrected to give %s', (entry, image) => {
  const found = problem(flat({ images: [{ name: 'app', ...entry }] }, deployment('api')), 'image-invalid');
  expect(found.fixed().resources[0].spec.template.spec.containers[0].image).toBe(image);
});

describe('a hash suffix that is asked for', () => {
  const options = { disableNameSuffixHash: false };

  it('comes back for one entry, and stays off for the others', () => {
    const configMapGenerator = [{ name: 'a', options }, { name: 'b' }];
    const input = project({
      'kustomization.yaml': { generatorOptions: { disableNameSuffixHash: true }, configMapGenerator },
    });
    const { resources } = problem(input, 'hash-suffix-missing').fixed();
    expect(resources.map(({ metadata }) => metadata.name)).toEqual([expect.stringMatching(/^a-\w{10}$/), 'b']);
  });

  it('is missed in a merge into a plain resource, but only if it was asked for', () => {
    const merging = (entry) =>
      flat({ configMapGenerator: [{ name: 'a', behavior: 'merge', ...entry }] }, object('v1', 'ConfigMap', 'a'));
    expect(problem(merging({ options }), 'hash-suffix-missing').marked).toBe('merge');
    expect(codesOf(merging({}))).toEqual([]);
  });
});

describe('a selector that has not changed', () => {
  const API = object('apps/v1', 'Deployment', 'api', {
    spec: { selector: { matchLabels: { tier: 'web' } }, template: { metadata: { labels: { tier: 'web' } } } },
  });
  const commonLabels = { team: 'shop' };

  it('is not reported where a later patch puts it back', () => {
    const patch = '- {op: remove, path: /spec/selector/matchLabels/team}';
    const target = { group: 'apps', version: 'v1', kind: 'Deployment', name: 'api' };
    expect(codesOf(flat({ commonLabels }, API))).toEqual(['selector-changed']);
    expect(codesOf(flat({ commonLabels, patchesJson6902: [{ target, patch }] }, API))).toEqual([]);
  });

  it('is not reported where it had the label already', () => {
    expect(codesOf(flat({ commonLabels: { tier: 'web' } }, API))).toEqual([]);
  });

  it('is not reported where a base names its own workloads, though it is where an overlay does', () => {
    const fields = { commonLabels: { app: 'shop' } };
    expect(codesOf(flat(fields, API))).toEqual([]);
    const files = { 'base/kustomization.yaml': { resources: ['app.yaml'] }, 'base/app.yaml': API };
    expect(codesOf(project({ ...files, 'kustomization.yaml': { resources: ['base'], ...fields } }))).toEqual([
      'selector-changed',
    ]);
  });
});

it('the empty files that Flux fills in at bootstrap draw no warning, unlike any other empty file', () => {
  const listing = (...resources) =>
    project({
      'kustomization.yaml': {
        resources,
        images: [{ name: 'ghcr.io/fluxcd/source-controller', newName: 'mirror/source-controller' }],
        patches: [
          {
            target: { kind: 'Deployment', name: '(kustomize|helm)-controller' },
            patch: '- {op: add, path: /spec/template/spec/containers/0/args/-, value: --concurrent=8}',
          },
        ],
      },
      ...Object.fromEntries(resources.map((name) => [name, ''])),
    });
  expect(codesOf(listing('gotk-components.yaml', 'gotk-sync.yaml'))).toEqual([]);
  expect(codesOf(listing('app.yaml'))).toContain('target-matches-nothing');
});

it('a doubled `tagSuffix` gets no `newTag` that would put two versions on one', () => {
  const fields = { images: [{ name: 'app', tagSuffix: '-eu' }] };
  const input = flat(fields, deployment('api'), deployment('canary', { image: 'app:2' }));
  expect(problem(input, 'image-suffix-doubled').fixes).toEqual([]);
});

it('each subject that `namespace` moves is reported, and can be put back', () => {
  const binding = (name) =>
    object('rbac.authorization.k8s.io/v1', 'ClusterRoleBinding', name, {
      subjects: [{ kind: 'ServiceAccount', name: 'default', namespace: 'monitoring' }],
    });
  const input = flat({ namespace: 'shop' }, binding('read'), binding('scrape'));
  expect(codesOf(input)).toEqual(['subject-moved', 'subject-moved']);
  expect(problem(input, 'subject-moved').fixed().resources[0].subjects[0].namespace).toBe('monitoring');
});
