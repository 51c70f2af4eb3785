import { describe, expect, it } from 'vitest';
import { readFixtures } from '../../../testing/cases.ts';
import { codesOf, problem, project, run } from '../../../testing/explained.ts';
import {
  building,
  configMap,
  containerPatch,
  DEPLOYMENT,
  fluxApp,
  kubectl,
  layered,
  mergePatch,
  script,
} from '../../entry.ts';

const fixtures = readFixtures('cluster/fixes.yaml');
const named = (name) => fixtures.find((fixture) => fixture.name === name);
const inputOf = ({ files, script }) => ({ tool: 'cluster', files: { ...files, 'commands.sh': script.join('\n') } });
const fails = (fixture) => fixture.expect.commands.some(({ exit }) => exit !== 0);
const lastPrinted = (fixture) => fixture.expect.commands.at(-1).stdout;
const broken = fixtures.filter(({ name }) => !name.endsWith(', fixed'));

describe.each(broken)('on the recorded server, $name', (fixture) => {
  const [code] = fixture.name.split(':');
  const fixed = named(`${fixture.name}, fixed`);

  it('is an error only if the server refuses it, and the server takes the fix', () => {
    const input = inputOf(fixture);
    const found = problem(input, code);
    expect(found.severity === 'error').toBe(fails(fixture));
    expect({ ...input.files, ...found.fixes[0].changes }).toEqual(inputOf(fixed).files);
    expect(fails(fixed)).toBe(false);
  });

  if (!fixture.name.includes('a build')) return;
  it('draws a warning from the build alone, with the same fix', () => {
    const input = { tool: 'kustomize', files: fixture.files };
    const found = problem(input, code);
    expect(codesOf(input)).toEqual([code]);
    expect({ ...input.files, ...found.fixes[0].changes }).toEqual(fixed.files);
  });
});

it.each([
  ['field-stays: a key that create set', '{"a":"b","old":"c"}', '{"a":"b"}'],
  ['field-stays: a service account', 'potter', ''],
  [
    'apply-loses-item: one of two variables removed',
    '[{"name":"B","value":"x"}]',
    '[{"name":"A","value":"x"},{"name":"B","value":"x"}]',
  ],
  ['apply-loses-item: UDP beside TCP', 'TCP', 'TCP UDP'],
  ['apply-overwrites: a map taken out of the file', '', '{"kept":"1"}'],
  [
    'apply-always-configured: a quantity and an empty list',
    'deployment.apps/kiln configured\n',
    'deployment.apps/kiln unchanged\n',
  ],
  ['default-stays: a pull policy', 'IfNotPresent', 'Always'],
])('the recorded server shows the effect of %s, and of its fix', (name, before, after) => {
  expect([name, `${name}, fixed`].map(named).map(lastPrinted)).toEqual([before, after]);
});

describe('a script', () => {
  const summary = (input) =>
    run(input)
      .explain()
      .map(({ severity, code, line }) => `${severity} ${code} ${line}`);

  it('has an error for each command that fails, with a fix that leaves the others alone', () => {
    const input = script([
      'apply -f app.yaml',
      'scale deployment apl --replicas=2',
      'set image deployment/api apo=a:2',
    ]);
    expect(summary(input)).toEqual(['error object-not-found 2', 'error command-invalid 3']);
    const { fix, exit } = problem(input, 'object-not-found').fixed();
    expect(fix.changes['commands.sh']).toBe(input.files['commands.sh'].replace('apl', 'api'));
    expect(exit).toBe(1);
  });

  it('has only a note for a failure that follows from another', () => {
    const files = { 'app.yaml': DEPLOYMENT.replace('8080}', '80800}') };
    expect(summary(script(['apply -f app.yaml', 'get deployment api -o yaml'], files))).toEqual([
      'error field-invalid 19',
      'note object-not-found 2',
    ]);
  });

  it('gets no fix that makes a later command fail', () => {
    const files = { 'a.yaml': configMap('a', '  port: 80\n'), 'b.yaml': configMap('a') };
    expect(problem(script(['create -f a.yaml'], files), 'scalar-not-string').fixes).toHaveLength(1);
    expect(problem(script(['create -f a.yaml', 'create -f b.yaml'], files), 'scalar-not-string').fixes).toEqual([]);
  });

  it('creates a namespace that is missing', () => {
    const { fix, exit } = problem(script(['apply -n shop -f app.yaml']), 'object-not-found').fixed();
    expect(fix.changes['commands.sh']).toBe('kubectl create namespace shop\nkubectl apply -n shop -f app.yaml\n');
    expect(exit).toBe(0);
  });

  it.each(["'EOF'", 'EOF'])('is fixed inside a here-document that ends at %s', (end) => {
    const price = end === 'EOF' ? '\\$5' : '$5';
    const text = (port) =>
      `kubectl apply -f - <<${end}\n${configMap('a', `  price: ${price}\n  port: ${port}\n`)}EOF\n`;
    const { fix } = problem({ tool: 'cluster', files: { 'commands.sh': text(80) } }, 'scalar-not-string').fixed();
    expect(fix.changes).toEqual({ 'commands.sh': text('"80"') });
  });

  it('keeps a single quote inside a patch that it fixes', () => {
    const patch = `patch deployment api -p '{"metadata":{"annotations":{"by":"it'\\''s"}},"spec":{"replicas":"2"}}'`;
    const input = script(['apply -f app.yaml', patch]);
    expect(problem(input, 'field-wrong-type').fixed().fix.changes['commands.sh']).toBe(
      input.files['commands.sh'].replace('"2"', '2'),
    );
  });

  it('says that a JSON patch fails on a dropped empty value, or on a default', () => {
    const dropped = problem(
      inputOf(named('json-append-missing-list: an empty list that was not stored')),
      'json-append-missing-list',
    );
    expect(dropped.notes[0]).toMatch(/left `args` as `\[\]`, and the server does not store an empty value/);
    const test = `patch deployment api --type json -p '[{"op":"test","path":"/spec/replicas","value":2}]'`;
    expect(problem(script(['apply -f app.yaml', test]), 'json-test-failed').notes[0]).toMatch(/is a default/);
  });

  it('names who holds a field that stays', () => {
    expect(problem(inputOf(named('field-stays: a key that create set')), 'field-stays').why).toContain(
      '`kubectl-create` (line 1 of commands.sh)',
    );
  });

  it('shows no value of a Secret', () => {
    const secret = (value) =>
      `apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nimmutable: true\ndata: {key: ${value}}\n`;
    const { message, fixes } = problem(
      script(['apply -f a.yaml', 'apply -f b.yaml'], { 'a.yaml': secret('b2xk'), 'b.yaml': secret('bmV3') }),
      'field-immutable',
    );
    expect(message).toBe('`data.key` of Secret "a" cannot change');
    expect(fixes.length).toBeGreaterThan(0);
  });
});

describe('a build', () => {
  const MOUNT = '        volumeMounts:\n        - {name: cache, mountPath: /cache}\n';
  const mounting = DEPLOYMENT + MOUNT;

  it('is not judged if it is a base', () => {
    const input = layered('', '', { 'base/app.yaml': mounting });
    expect(codesOf(input)).toEqual(['field-invalid']);
    expect(codesOf({ ...input, dir: 'base' })).toEqual([]);
  });

  it('is judged as Flux deploys it', () => {
    expect(codesOf(fluxApp('', { 'shop/app.yaml': mounting }))).toEqual(['field-invalid']);
  });

  it('has one note for all that a sketch leaves out', () => {
    const sketch = (name) => `apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: ${name}}\nspec: {replicas: 2}\n`;
    const input = building('', { 'app.yaml': `${sketch('a')}---\n${sketch('b')}` });
    expect(run(input).explain()).toMatchObject([{ code: 'field-required', severity: 'note' }]);
  });

  it('has a warning where a patch takes a required field from a whole object', () => {
    expect(codesOf(mergePatch(containerPatch('image: null\n')))).toEqual(['field-required']);
  });

  it.each([
    ['a variable for a quantity', `${DEPLOYMENT}        resources: {requests: {cpu: 2}, limits: {cpu: "\${CPU}"}}\n`],
    ['a variable in a name', DEPLOYMENT.replace('name: api', `name: api-\${STAGE}`)],
    [
      'an encrypted Secret',
      'apiVersion: v1\nkind: Secret\nmetadata: {name: A}\ndata: {key: x}\nsops: {version: 3.9.0}\n',
    ],
    [
      'a class that only the cluster has',
      'apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec: {priorityClassName: urgent, containers: [{name: a, image: a}]}\n',
    ],
    [
      'an address of another cluster',
      'apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec: {clusterIP: 172.20.0.10, ports: [{port: 53}]}\n',
    ],
    [
      'a binding without a namespace',
      'apiVersion: rbac.authorization.k8s.io/v1\nkind: RoleBinding\nmetadata: {name: a}\nroleRef: {kind: Role, name: a}\nsubjects: [{kind: ServiceAccount, name: a}]\n',
    ],
    [
      'a mount of a claim template',
      `${mounting.replace('Deployment', 'StatefulSet')}  volumeClaimTemplates:\n  - metadata: {name: cache}\n    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}\n`,
    ],
  ])('says nothing of %s', (_, resource) => {
    expect(run(project({ 'kustomization.yaml': 'resources: [app.yaml]\n', 'app.yaml': resource })).explain()).toEqual(
      [],
    );
  });
});

it('gives no line for a manager from the starting state', () => {
  const settings = (value) => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {mode: ${value}}\n`;
  const files = { 'cluster-state.yaml': settings('live'), 'a.yaml': settings('test') };
  const [found] = run(inputOf({ files, script: ['kubectl apply --server-side -f a.yaml'] })).explain();
  expect(found.why).toContain('Here that is `kubectl-create`.');
});

describe('a single patch', () => {
  it('may take a Service from NodePort to ClusterIP', () => {
    const service =
      'apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec: {type: NodePort, ports: [{port: 80, nodePort: 30080}]}\n';
    expect(codesOf(kubectl('merge', 'spec: {type: ClusterIP}\n', service))).toEqual([]);
  });

  it('is explained and fixed on a cluster', () => {
    const input = { ...kubectl('strategic', 'spec: {strategy: {type: Recreate}}\n'), server: true };
    const found = problem(input, 'exclusive-fields-both-set');
    expect(found).toMatchObject({ severity: 'error', file: 'patch.yaml', marked: 'Recreate' });
    expect(found.fixed().exit).toBe(0);
    const mistyped = { ...kubectl('merge', '- {op: add, path: /spec/paused, value: true}\n'), server: true };
    expect(problem(mistyped, 'patch-type-mismatch').fixed().fix.type).toBe('json');
  });
});

it('marks the unknown field that keeps a whole List from being sent, and corrects it', () => {
  const [{ files }] = readFixtures('cluster/commands.yaml').filter((fixture) => fixture.files?.['list.yaml']);
  const [found] = run(inputOf({ files, script: ['kubectl apply -f list.yaml'] })).explain();
  expect(found).toMatchObject({ severity: 'error', file: 'list.yaml', line: 5 });
  const fixed = run(
    inputOf({ files: { ...files, ...found.fixes[0].changes }, script: ['kubectl apply -f list.yaml'] }),
  );
  expect(found.fixes[0].changes['list.yaml']).toContain('data: {x: z}');
  expect([fixed.exit, fixed.stdout]).toEqual([0, 'configmap/a created\nconfigmap/b created\n']);
});
