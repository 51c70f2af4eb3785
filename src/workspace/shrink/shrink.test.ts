import { expect, it } from 'vitest';
import { createEngine } from '../../engine/index.ts';
import { lineCount } from '../files.ts';
import { resultsOf } from '../run.ts';
import { reveals } from '../testing/leaks.ts';
import { DEFAULTS } from '../workspace.ts';
import { shrink } from './shrink.ts';

const engine = createEngine();
const problemsOf = (workspace) => resultsOf(engine, workspace)[0].explain();
const stepsFrom = (partial) => {
  const workspace = { ...DEFAULTS, ...partial };
  return [...shrink(engine, workspace, problemsOf(workspace)[0])];
};

const deployment = (name) => `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
  labels:
    app: ${name}
spec:
  # A comment
  replicas: 2
  template:
    spec:
      containers:
      - name: main
        image: ${name}:1
`;
const APPEND = '- op: add\n  path: /spec/template/spec/containers/0/envFrom/-\n  value: {}\n';
const TREE = {
  'README.md': 'Unread\n',
  'base/kustomization.yaml': 'resources:\n- a.yaml\n- b.yaml\nnamespace: shop\n',
  'base/a.yaml': ['web', 'api', 'jobs'].map(deployment).join('---\n'),
  'base/b.yaml': deployment('relay'),
  'prod/kustomization.yaml':
    'resources:\n- ../base\nnameSuffix: -prod\npatches:\n- path: p.yaml\n  target:\n    name: api\n',
  'prod/p.yaml': `- op: remove\n  path: /spec/replicas\n${APPEND}`,
};

it('keeps only what a failure needs', () => {
  expect(stepsFrom({ dir: 'prod', files: TREE }).at(-1).files).toEqual({
    'base/kustomization.yaml': 'resources:\n- a.yaml\n',
    'base/a.yaml':
      'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: api\nspec:\n  template:\n    spec:\n      containers:\n      - name: main\n',
    'prod/kustomization.yaml': 'resources:\n- ../base\npatches:\n- path: p.yaml\n  target:\n    name: api\n',
    'prod/p.yaml': APPEND,
  });
});

it('has the problem at every step, so it can be stopped at any', () => {
  const steps = stepsFrom({ dir: 'prod', files: TREE });
  expect(steps.length).toBeGreaterThan(3);
  expect(new Set(steps.map((step) => problemsOf(step)[0].code))).toEqual(new Set(['json-append-missing-list']));
});

it('moves to the base that holds the whole problem', () => {
  const { dir, files } = stepsFrom({ dir: 'prod', files: { ...TREE, 'base/b.yaml': deployment('api') } }).at(-1);
  expect([dir, Object.keys(files)]).toEqual(['base', ['base/kustomization.yaml', 'base/a.yaml', 'base/b.yaml']]);
});

it('keeps a warning in kubectl mode', () => {
  const patch = ['a', 'b'].map((key) => `- op: add\n  path: /metadata/annotations\n  value: {${key}: x}\n`).join('');
  const workspace = {
    ...DEFAULTS,
    mode: 'kubectl',
    patchType: 'json',
    files: { 'resource.yaml': deployment('api'), 'patch.yaml': patch },
  };
  const smallest = stepsFrom(workspace).at(-1);
  expect(problemsOf(smallest)[0]).toMatchObject({ severity: 'warning', code: problemsOf(workspace)[0].code });
  expect(lineCount(smallest.files)).toBe(10);
});

it('masks Secret values before it removes what marks them as secret', () => {
  const kustomization = 'secretGenerator:\n- name: db\n  literals:\n  - a=hunter2\n  - a=hunter3\n';
  expect(JSON.stringify(stepsFrom({ files: { 'kustomization.yaml': kustomization } }).at(-1))).not.toContain('hunter');
});

it.each([
  ['as it is', 'p@ss/w0rd', 'p@ss/w0rd'],
  ['percent-encoded', 'p@ss/w0rd', 'p%40ss%2Fw0rd'],
  ['as part of a URL', 'db://me:p@ss-w0rd@db', 'p@ss-w0rd'],
])('never unmasks a Secret value that a failed test repeats %s', (_, value, repeat) => {
  const steps = stepsFrom({
    files: {
      'kustomization.yaml': `resources: [a.yaml]\nsecretGenerator:\n- {name: db, literals: ["a=${value}"]}\npatches:\n- {path: p.yaml, target: {name: api}}\n`,
      'a.yaml': `${deployment('api')}        args: ["${repeat}"]\n`,
      'p.yaml': '- {op: test, path: /spec/template/spec/containers/0/args/0, value: other}\n',
    },
  });
  expect(steps.at(-1).files['kustomization.yaml']).not.toContain('secretGenerator');
  expect(reveals(JSON.stringify(steps), 'w0rd')).toBe(false);
});

it('refuses a problem that masking takes away', () => {
  const files = {
    'kustomization.yaml': 'resources: [a.yaml]\n',
    'a.yaml': 'apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData: {a: 1_000_000}\n',
  };
  expect(() => stepsFrom({ files })).toThrow('depends on a value that is masked');
});

it.each([
  [
    'a resource',
    {
      ...TREE,
      'prod/kustomization.yaml': TREE['prod/kustomization.yaml'].replace('api', 'apii'),
      'prod/p.yaml': '- {op: remove, path: /spec/replicas}\n',
    },
    'name: api\n',
  ],
  [
    'a file',
    { 'prod/kustomization.yaml': 'resources:\n- deploymnet.yaml\n', 'prod/deployment.yaml': deployment('api') },
    'deployment.yaml',
  ],
])('keeps %s that a typo meant, and the fix', (_, files, meant) => {
  const [fix] = problemsOf(stepsFrom({ dir: 'prod', files }).at(-1))[0].fixes;
  expect(fix.title).toBe(problemsOf({ ...DEFAULTS, dir: 'prod', files })[0].fixes[0].title);
  expect(fix.changes['prod/kustomization.yaml']).toContain(meant);
});
