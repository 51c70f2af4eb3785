import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { filesIn, folderWith } from '../workspace/testing/disk.ts';
import { diff } from './diff.ts';
import { run } from './testing/run.ts';
import { UsageError } from './usage.ts';

const POD = 'apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  containers:\n  - image: app:1\n    name: app\n';
const ACCOUNT = 'apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: a\n';
const FILES = {
  'base/kustomization.yaml': 'resources: [pod.yaml, account.yaml]\n',
  'base/pod.yaml': POD,
  'base/account.yaml': ACCOUNT,
  'dev/kustomization.yaml': 'resources: [../base]\nnamePrefix: dev-\n',
  'prod/kustomization.yaml': 'resources: [../base]\n',
};
const NEW_IMAGE = { 'base/pod.yaml': POD.replace('app:1', 'app:2') };

/** A repository that has `files` committed, and `changes` on the disk. */
function changed(files, changes, prepare = (_root) => {}) {
  const root = folderWith(files);
  prepare(root);
  const settings = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Start']])
    execFileSync('git', [...settings, ...args], { cwd: root, stdio: 'pipe' });
  for (const [path, text] of Object.entries(changes)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    if (text === null) rmSync(join(root, path));
    else writeFileSync(join(root, path), text);
  }
  return root;
}
const buildsIn = (root, ...args) => JSON.parse(run(diff, root, ['HEAD', ...args, '--format', 'json']).stdout).builds;

it('prints each change once, deletions first, and writes nothing', () => {
  const root = changed(FILES, {
    ...NEW_IMAGE,
    'base/kustomization.yaml': 'resources: [pod.yaml]\n',
    'base/account.yaml': null,
  });
  const before = filesIn(root);
  expect(run(diff, root, ['HEAD'])).toEqual({
    exit: 0,
    stdout: `Deleted
  2 builds: dev, prod
- ServiceAccount dev-a, a  (was base/account.yaml:1)

Changed: Pod dev-a, a
  2 builds: dev, prod
  spec.containers[app].image  (base/pod.yaml:7)
-   app:1
+   app:2

`,
    stderr: '2 of 2 builds changed. 2 resources deleted.\n',
  });
  expect(filesIn(root)).toEqual(before);
});

it('prints JSON with paths from DIR, and reads a base outside it at the revision', () => {
  const field = {
    pointer: '/spec/containers/0/image',
    before: 'app:1',
    after: 'app:2',
    file: '../base/pod.yaml',
    line: 7,
  };
  expect(buildsIn(changed(FILES, NEW_IMAGE), 'prod')).toMatchObject([
    { id: '.', resources: [{ kind: 'Pod', name: 'a', change: 'changed', fields: [field] }] },
  ]);
});

it('takes a folder that the revision does not have', () => {
  expect(buildsIn(changed(FILES, { 'eu/kustomization.yaml': 'resources: [../base]\n' }), 'eu')).toMatchObject([
    { id: '.', change: 'added' },
  ]);
});

it('follows links at the revision, and takes ignored files and line ends as a checkout would', () => {
  const files = {
    ...FILES,
    '.gitignore': '*.env\n',
    '.gitattributes': '*.ini text eol=crlf\n',
    'dev/local.env': 'A=1\n',
    'dev/app.ini': 'a=1\r\n',
    'dev/kustomization.yaml':
      'resources: [../linked]\nconfigMapGenerator:\n- {name: a, envs: [local.env], files: [app.ini]}\n',
  };
  const root = changed(files, NEW_IMAGE, (root) => symlinkSync('base', join(root, 'linked')));
  expect(buildsIn(root)).toMatchObject(['dev', 'prod'].map((id) => ({ id, resources: [{ kind: 'Pod' }] })));
});

it('fails for a new error', () => {
  const root = changed(FILES, { 'base/account.yaml': null });
  expect(run(diff, root, ['HEAD'])).toMatchObject({
    exit: 1,
    stdout: expect.stringMatching(/^Broken builds\n.*New error/s),
  });
  expect(run(diff, root, ['HEAD', '--fail-on', 'never']).exit).toBe(0);
});

it('says what is wrong with its arguments', () => {
  const root = changed({ ...FILES, 'docs/a.md': '' }, {});
  expect(() => run(diff, root, [])).toThrow(UsageError);
  expect(() => run(diff, root, ['a..b'])).toThrow('not a range');
  expect(() => run(diff, root, ['nowhere'])).toThrow('no revision "nowhere"');
  expect(() => run(diff, root, ['--', '--all'])).toThrow('no revision');
  expect(() => run(diff, root, ['HEAD', 'docs'])).toThrow('nothing to build');
  expect(() => run(diff, folderWith(FILES), ['HEAD'], { LC_ALL: 'C' })).toThrow('not a git repository');
});

it.each(['text', 'json', 'markdown'])('masks Secret values and credentials in %s', (format) => {
  const version = (n) => ({
    'app/kustomization.yaml':
      'resources: [pod.yaml, secret.yaml]\nsecretGenerator:\n- {name: made, envs: [a.env]}\nconfigMapGenerator:\n- {name: c, files: [a.ini]}\n',
    'app/a.env': `KEY=Zq${n}fromenv\n`,
    'app/a.ini': `host=db${n}\npassword=Zq${n}inside\n`,
    'app/secret.yaml': `apiVersion: v1\nkind: Secret\nmetadata: {name: own}\nstringData: {a: Zq${n}}\n${n > 1 ? 'data: {b: Zq2 not base64!}\n' : ''}`,
    'app/pod.yaml': `${POD}    args: [--password=Zq${n}flag, 'postgres://me:Zq${n}url@db/a']\n    env:\n    - {name: DB_PASSWORD, value: Zq${n}env}\n`,
    'broken/kustomization.yaml': 'resources: [secret.yaml]\n',
    'broken/secret.yaml': `apiVersion: v1\nkind: Secret\nmetadata: {name: own}\nstringData:\n  a: ${n > 1 ? '*' : ''}Zq${n}alias\n`,
  });
  const { stdout, stderr } = run(diff, changed(version(1), version(2)), ['HEAD', '--format', format]);
  expect(stdout + stderr).not.toMatch(/Zq|WnE|WnI/);
  expect(stdout).toMatch(/host=db2/);
  expect(stdout).toContain('(masked)');
});

it('masks short values that Flux puts into a text, or that its patches hold', () => {
  const head = 'apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: shop}\n';
  const version = (n) => ({
    'cluster/kustomization.yaml': 'resources: [shop.yaml, vars.yaml]\n',
    'cluster/vars.yaml': 'apiVersion: v1\nkind: Secret\nmetadata: {name: vars}\nstringData: {A: letmein}\n',
    'cluster/shop.yaml': `${head}spec:
  interval: 1m
  prune: true
  path: ./shop
  sourceRef: {kind: GitRepository, name: flux-system}
  postBuild: {substituteFrom: [{kind: Secret, name: vars}]}
  patches:
  - patch: |
      {apiVersion: v1, kind: Secret, metadata: {name: own}, stringData: {a: Zq${n}}}
  - target: {kind: Secret}
    patch: |
      - {op: add, path: /stringData/b, value: Zq${n}b}
`,
    'shop/pod.yaml': `${POD}    args:\n    - -v${n} -x\${A}\n`,
    'shop/secret.yaml': 'apiVersion: v1\nkind: Secret\nmetadata: {name: own}\nstringData: {}\n',
  });
  const { stdout } = run(diff, changed(version(1), version(2)), ['HEAD']);
  expect(stdout).toContain('-v2 -x(masked)');
  expect(stdout).toContain('/stringData/b');
  expect(stdout).not.toMatch(/Zq|letmein/);
});

it("keeps users' text inside code in Markdown", () => {
  const map = (text) => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {a: ${JSON.stringify(text)}}\n`;
  const dir = '`@all <b>';
  const files = { [`${dir}/kustomization.yaml`]: 'resources: [a.yaml]\n', [`${dir}/a.yaml`]: map('a') };
  const { stdout } = run(diff, changed(files, { [`${dir}/a.yaml`]: map('```\n@all <b>') }), [
    'HEAD',
    '--format',
    'markdown',
  ]);
  const outsideCode = stdout
    .replace(/^(`{3,})diff\n.*?\n {0,3}\1`*$/gms, '')
    .replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, '');
  expect(stdout).toContain('@all <b>');
  expect(outsideCode).not.toMatch(/[@<`]/);
});
