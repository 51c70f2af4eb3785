import { expect, test } from 'vitest';
import { searchReference } from './reference.ts';

test.each([
  ['env', 'env', 'merges by `name`', 'merges by `name`'],
  ['ENVFROM', 'envFrom', 'replaced', 'replaced'],
  ['/spec/template/spec/containers/0/volumeMounts/-', 'volumeMounts', 'merges by `mountPath`', 'merges by `mountPath`'],
  ['Service ports', 'ports', 'merges by `port` and `protocol`', 'merges by `port`'],
  ['finalizers', 'finalizers', 'merges as a set', 'merges as a set'],
  ['schedulingGates', 'schedulingGates', 'replaced (unknown field)', 'merges by `name`'],
  ['autoscaling/v2 finalizers', 'finalizers', 'replaced (unknown kind)', 'merges as a set'],
  ['PodDisruptionBudget selector', 'selector', 'merges key by key', 'replaced'],
  ['nodeSelector', 'nodeSelector', 'merges key by key', 'merges key by key'],
])('%s finds %s first', (query, field, kustomize, kubectl) => {
  expect(searchReference(query)[0]).toMatchObject({
    field,
    kustomize: { text: kustomize },
    kubectl: { text: kubectl },
  });
});

test.each([
  ['env:', 'Deployment', 'env'],
  ['  - envFrom: ', 'Deployment', 'envFrom'],
  ['deployments env', 'Deployment', 'env'],
  ['sts volume mounts', 'StatefulSet', 'volumeMounts'],
  ['toleration', 'Deployment', 'tolerations'],
  ['tolerattions', 'Deployment', 'tolerations'],
  ['containerPort', 'Deployment', 'ports'],
  ['mountPath', 'Deployment', 'volumeMounts'],
  ['ingresses rules', 'Ingress', 'rules'],
  ['NetworkPolicies egress', 'NetworkPolicy', 'egress'],
  ['does env merge?', 'Deployment', 'env'],
  ['/spec/template/spec/containers/0/env/0/value', 'Deployment', 'env'],
  ['/spec/template/spec/containers/0/image', 'Deployment', 'containers'],
  ['/metadata/annotations/example.com~1owner', 'Deployment', 'annotations'],
  ['spec.jobTemplate.spec.template.spec.containers.[name=app].args', 'CronJob', 'args'],
  ['.spec.rules[*].host', 'Ingress', 'rules'],
  ['- op: add\n  path: /spec/template/spec/volumes/-\n  value: {name: tmp}', 'Deployment', 'volumes'],
])('%j finds the list of a %s, %s', (query, kind, field) => {
  const [first] = searchReference(query);
  expect([first.kinds[0], first.field]).toEqual([kind, field]);
});

test.each([
  'kind: Pod\nspec:\n  containers:\n  - name: app\n    args: [a]\n    ports:\n    - containerPort: 80\n',
  '{"kind": "Pod", "spec": {"containers": [{"args": ["a"], "ports": []}]}}',
])('pasted YAML finds each of its lists', (query) => {
  expect(searchReference(query).map(({ parentPath, field }) => parentPath + field)).toEqual([
    'spec.containers',
    'spec.containers[].args',
    'spec.containers[].ports',
  ]);
});

test('one entry stands for a field in every kind that treats it alike', () => {
  expect(searchReference('envFrom')[0].kinds).toEqual(expect.arrayContaining(['Deployment', 'Pod', 'CronJob']));
});

test('a word that no field has finds nothing', () => {
  expect(searchReference('queues')).toEqual([]);
  expect(searchReference('/spec/queues/0')).toEqual([]);
  expect(searchReference('kind: Broker\nspec:\n  ports: [80]')).toEqual([]);
});
