import { describe, expect, it } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { withFix } from '../input.ts';
import { KUBECTL } from '../kubectl/stage.ts';
import { codesOf, deployment, documents, oneLayer, project, run, yamlOf } from '../testing/explained.ts';

const APP = '/spec/template/spec/containers/0';
const target = { kind: 'Deployment' };
const add = (path, value) => ({ op: 'add', path, value });
const containerOf = (resource) => resource.spec.template.spec.containers[0];

/** The output after the first fix of the first diagnostic, which must leave no error or warning. */
function afterOneClick(input) {
  const [first, second] = run(input).explain();
  // Where two errors are listed, the fix for both comes after the fix for one.
  const fix = first.fixes[second?.severity === 'error' ? 1 : 0];
  expect(fix).toBeDefined();
  const fixed = { ...withFix(input, fix), stock: true };
  expect(codesOf(fixed), fix.title).toEqual([]);
  return parseAllDocuments(run(fixed).stdout).map((document) => document.toJS());
}

describe('one click mends', () => {
  it('two unescaped slashes, on a resource with no annotations', () => {
    const operations = [
      add('/spec/template/metadata/annotations/prometheus.io/scrape', 'true'),
      add('/spec/template/metadata/annotations/prometheus.io/port', '9102'),
    ];
    const wanted = { 'prometheus.io/scrape': 'true', 'prometheus.io/port': '9102' };
    const [built] = afterOneClick(oneLayer(deployment('api'), { patches: [{ target, patch: yamlOf(operations) }] }));
    expect(built.spec.template.metadata.annotations).toEqual(wanted);

    const patch = JSON.stringify(operations).replaceAll('/spec/template', '');
    const [patched] = afterOneClick(KUBECTL.inputOf({ resource: yamlOf(deployment('api')), type: 'json', patch }));
    expect(patched.metadata.annotations).toEqual(wanted);
  });

  it('a one-line JSON patch under --type strategic, whose parent is missing', () => {
    const patch = JSON.stringify([add('/metadata/labels/tier', 'web')]);
    const [patched] = afterOneClick(KUBECTL.inputOf({ resource: yamlOf(deployment('api')), type: 'strategic', patch }));
    expect(patched.metadata.labels).toEqual({ tier: 'web' });
  });

  it('a JSON patch with no target, whose parent is missing', () => {
    const files = { 'patch.yaml': [add(`${APP}/args/-`, '--tls')] };
    const [built] = afterOneClick(oneLayer(deployment('api'), { patches: [{ path: 'patch.yaml' }] }, files));
    expect(containerOf(built).args).toEqual(['--tls']);
  });

  it('an empty list that is added before an append, on two Deployments', () => {
    const [own, added] = [{ secretRef: { name: 'own' } }, { configMapRef: { name: 'shared' } }];
    const patch = yamlOf([add(`${APP}/envFrom`, []), add(`${APP}/envFrom/-`, added)]);
    const resources = documents(deployment('api'), deployment('web', { envFrom: [own] }));
    const built = afterOneClick(oneLayer(resources, { patches: [{ target, patch }] }));
    expect(built.map((resource) => containerOf(resource).envFrom)).toEqual([[added], [own, added]]);
  });

  it('`patches: |-` with no dash', () => {
    const patch = yamlOf({
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name: 'api' },
      spec: { replicas: 3 },
    });
    const kustomization = `resources:\n- app.yaml\npatches: |-\n${patch.replace(/^(?=.)/gm, '  ')}`;
    const [built] = afterOneClick(project({ 'kustomization.yaml': kustomization, 'app.yaml': deployment('api') }));
    expect(built.spec.replicas).toBe(3);
  });

  it('tabs in several documents', () => {
    const names = ['a', 'b', 'c', 'd'];
    const texts = names.map(
      (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n\tname: ${name}\ndata:\n\tkey: ${name}\n`,
    );
    const built = afterOneClick(oneLayer(documents(...texts), {}));
    expect(built.map(({ metadata, data }) => [metadata.name, data.key])).toEqual(names.map((name) => [name, name]));
  });
});

describe('one click restores the output of a build with two slips', () => {
  const KUSTOMIZATION = `resources:
- app.yaml
namePrefix: dev-
patches:
- path: labels.yaml
  target:
    kind: Deployment
- path: memory.yaml
`;
  const LABELS = `# For the dashboards
- op: add
  path: /metadata/labels/shop.dev~1tier
  value: web
- op: replace
  path: ${APP}/image
  value: app:2
`;
  const MEMORY = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
spec:
  replicas: 2 # one for each zone
`;
  const app = yamlOf({ ...deployment('checkout'), metadata: { name: 'checkout', labels: { app: 'shop' } } });
  const files = { 'kustomization.yaml': KUSTOMIZATION, 'labels.yaml': LABELS, 'memory.yaml': MEMORY, 'app.yaml': app };
  const SLIPS = [
    ['kustomization.yaml', 'namePrefix', 'namePerfix'],
    ['kustomization.yaml', '- app.yaml', '- ap.yaml'],
    ['kustomization.yaml', '  target:\n    kind: Deployment\n', ''],
    ['kustomization.yaml', '- path: memory.yaml', '- memory.yaml'],
    ['labels.yaml', '~1', '/'],
    ['labels.yaml', 'op: replace', 'op: replcae'],
    ['labels.yaml', 'path: /spec', 'path: spec'],
    ['labels.yaml', '/containers/', '/contaners/'],
    ['labels.yaml', 'value: web', 'value:web'],
    ['memory.yaml', 'name: checkout', 'name: chekout'],
    ['memory.yaml', '  replicas', '\treplicas'],
    ['app.yaml', 'kind: Deployment', 'kind:Deployment'],
  ];
  const pairs = SLIPS.flatMap((first, index) => SLIPS.slice(index + 1).map((second) => [first, second]));
  const wanted = parseAllDocuments(run(project(files)).stdout).map((document) => document.toJS());

  it.each(pairs)('%j and %j', (...slips) => {
    const broken = { ...files };
    for (const [file, right, wrong] of slips) broken[file] = broken[file].replace(right, wrong);
    expect(afterOneClick(project(broken))).toEqual(wanted);
  });
});

it('does not go on from a removal to a fix that writes the same entry back', () => {
  const deletion = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'gone' }, $patch: 'delete' };
  const component = {
    apiVersion: 'kustomize.config.k8s.io/v1alpha1',
    kind: 'Component',
    patches: [{ path: 'p.yaml' }],
  };
  const files = { 'part/kustomization.yaml': component, 'part/p.yaml': deletion };
  const [{ code, fixes }] = run(oneLayer(deployment('api'), { components: ['part'] }, files)).explain();
  expect(code).toBe('smp-no-match');
  expect(fixes).not.toEqual([]);
  expect(fixes.filter(({ changes }) => /resources:\s+- p.yaml/.test(changes['part/kustomization.yaml'] ?? ''))).toEqual(
    [],
  );
});

it('leaves alone a warning that the failure only hid', () => {
  const patch = { ...deployment('api', { args: ['--debug'] }), apiVersion: 'apps/v2' };
  const resource = deployment('api', { args: ['--port=80', '--quiet'] });
  const input = oneLayer(resource, { patches: [{ path: 'patch.yaml' }] }, { 'patch.yaml': patch });
  const [{ fixes }] = run(input).explain();
  expect(fixes[0].title).toBe('Give the patch `apiVersion: apps/v1`');
  expect(codesOf(withFix(input, fixes[0]))).toEqual(['list-replaced']);
});
