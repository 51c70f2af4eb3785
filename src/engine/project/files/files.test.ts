// The judge builds every folder before and after a change, on an engine of its own, and compares what they print.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createEngine } from '../../index.ts';
import { createRunner } from '../../runner.ts';
import { Project } from '../project.ts';
import { repository } from '../testing/repositories.ts';
import { addFile } from './add.ts';
import { deletePath } from './delete.ts';
import { withContents } from './file-change.ts';
import { movePath, objectionToMove } from './move.ts';
import { buildShowing } from './readers.ts';

const SETTINGS = { seed: Number(process.env.SEED ?? 14), numRuns: Number(process.env.RUNS ?? 60) };
const runner = createRunner();
const judge = createEngine();
const inputOf = (files, dir = '.') => ({ tool: 'kustomize', files, dir });
const configMap = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;
const parentOf = (path) => path.split('/').slice(0, -1).join('/') || '.';
const foldersAbove = (path) => (path.includes('/') ? [parentOf(path), ...foldersAbove(parentOf(path))] : []);

/** The kinds of path entry that the random repositories lack. */
const TOOLS = {
  'tools/kustomization.yaml': `bases: [../base/]
configMapGenerator:
- name: tools
  env: ./one.env
  files: [conf/app.ini, "other=conf/app.ini", logo.png]
secretGenerator:
- {name: tools, envs: [two.env]}
patchesStrategicMerge:
- scale.yaml
replacements:
- path: copy.yaml
configurations: [fields.yaml]
transformers:
- plugins/patch.yaml
- |-
  apiVersion: builtin
  kind: PatchTransformer
  metadata: {name: inline}
  path: pause.yaml
`,
  'tools/one.env': 'A=1\n',
  'tools/two.env': 'B=2\n',
  'tools/conf/app.ini': 'x=1\n',
  'tools/logo.png': new Uint8Array([255, 0, 254]),
  'tools/scale.yaml': '{apiVersion: apps/v1, kind: Deployment, metadata: {name: api}, spec: {replicas: 7}}',
  'tools/pause.yaml': '{apiVersion: apps/v1, kind: Deployment, metadata: {name: api}, spec: {paused: true}}',
  'tools/wait.yaml': '{apiVersion: apps/v1, kind: Deployment, metadata: {name: api}, spec: {minReadySeconds: 3}}',
  'tools/plugins/patch.yaml': 'apiVersion: builtin\nkind: PatchTransformer\nmetadata: {name: wait}\npath: wait.yaml\n',
  'tools/fields.yaml': 'namePrefix: [{path: metadata/name}]\n',
  'tools/copy.yaml':
    'source: {kind: Deployment}\ntargets: [{select: {kind: Deployment}, fieldPaths: [spec.x], options: {create: true}}]\n',
};

const chosenPath = fc.tuple(repository, fc.nat()).map(([{ files: random, overlays }, choice]) => {
  const files = { ...random, ...TOOLS };
  const paths = [...new Set(Object.keys(files).flatMap((path) => [path, ...foldersAbove(path)]))];
  return { files, dirs: [...overlays, 'base', 'tools'], path: paths[choice % paths.length] };
});

/** Holds that the effects name just the builds whose result changed, and gives them. */
function expectTold({ files, dirs }, { changes, effects, unchecked, moved }) {
  const after = withContents(files, changes);
  const found = dirs.flatMap((id) => {
    const kustomization = moved.get(`${id}/kustomization.yaml`) ?? `${id}/kustomization.yaml`;
    if (!after[kustomization] || !kustomization.endsWith('kustomization.yaml')) return `${id} gone`;
    const [old, now] = [judge.build({ files, dir: id }), judge.build({ files: after, dir: parentOf(kustomization) })];
    if (unchecked.includes(id)) expect([old.exit, now.exit]).toEqual([1, 1]);
    if (old.exit !== now.exit) return `${id} ${now.exit === 0 ? 'works' : 'fails'}`;
    return old.stdout === now.stdout ? [] : `${id} differs`;
  });
  const told = effects.filter(({ id }) => dirs.includes(id)).map(({ id, outcome }) => `${id} ${outcome}`);
  expect(told.sort()).toEqual(found.sort());
  return found;
}

describe('on random repositories', { timeout: 120_000 }, () => {
  test('any move leaves each output the same, or says which build changes', () => {
    const folders = fc.constantFrom('', 'new/', 'base/', 'overlays/', 'overlays/dev/x/', 'tools/conf/', 'a b/#c/');
    fc.assert(
      fc.property(chosenPath, folders, fc.constantFrom('', 'a=b', 'true', 'x.yaml'), (chosen, folder, name) => {
        const to = folder + (name || chosen.path.split('/').at(-1));
        fc.pre(to !== chosen.path && !objectionToMove(Object.keys(chosen.files), chosen.path, to));
        const move = movePath(inputOf(chosen.files), chosen.path, to, runner);
        expectTold(chosen, move);
        expect(Object.keys(withContents(chosen.files, move.changes))).toHaveLength(Object.keys(chosen.files).length);
      }),
      SETTINGS,
    );
  });

  test('renaming a file or folder, or moving a kustomization to a new folder, changes no output', () => {
    fc.assert(
      fc.property(chosenPath, fc.constantFrom('renamed', 'deeper/a, b: #c', '123'), (chosen, name) => {
        const isKustomization = chosen.path.endsWith('/kustomization.yaml');
        const to = isKustomization ? `${name}/kustomization.yaml` : chosen.path.replace(/[^/]+$/, name);
        expect(expectTold(chosen, movePath(inputOf(chosen.files), chosen.path, to, runner))).toEqual([]);
      }),
      SETTINGS,
    );
  });

  test('a deletion says which builds change, leaves no entry dangling, and goes on to a folder that is there', () => {
    fc.assert(
      fc.property(chosenPath, (chosen) => {
        const deletion = deletePath(inputOf(chosen.files, 'overlays/dev'), chosen.path, runner);
        const files = withContents(chosen.files, deletion.changes);
        expectTold(chosen, deletion);
        expect(files).toHaveProperty([`${deletion.dir}/kustomization.yaml`]);
        for (const dir of chosen.dirs.filter((dir) => files[`${dir}/kustomization.yaml`]))
          expect(judge.build({ files, dir }).stderr).not.toMatch(/no such file|unable to find one of/);
      }),
      SETTINGS,
    );
  });
});

const OVERLAYS = {
  'base/kustomization.yaml': 'resources:\n- resource.yaml # ours\n',
  'base/resource.yaml': configMap('resource'),
  'base/notes.txt': '',
  'prod/kustomization.yaml': 'resources:\n- ../base\n',
};

test('a moved kustomization takes the files that it lists, and its overlays follow', () => {
  const move = movePath(inputOf(OVERLAYS, 'base'), 'base/kustomization.yaml', 'common/kustomization.yaml', runner);
  expect(move).toMatchObject({ dir: 'common', edited: ['prod/kustomization.yaml'], effects: [] });
  expect(withContents(OVERLAYS, move.changes)).toEqual({
    'common/kustomization.yaml': OVERLAYS['base/kustomization.yaml'],
    'common/resource.yaml': OVERLAYS['base/resource.yaml'],
    'base/notes.txt': '',
    'prod/kustomization.yaml': 'resources:\n- ../common\n',
  });
});

test.each(Object.keys(TOOLS).slice(1))('%s is followed', (path) => {
  const files = { ...OVERLAYS, ...TOOLS, 'base/resource.yaml': TOOLS['tools/pause.yaml'] };
  const before = judge.build({ files, dir: 'tools' });
  const { changes } = movePath(inputOf(files), path, 'tools/moved/here', runner);
  expect(before.exit).toBe(0);
  expect(judge.build({ files: withContents(files, changes), dir: 'tools' }).stdout).toBe(before.stdout);
});

test('a move is followed in a kustomization that is not YAML, and a name that is no path is left', () => {
  const files = {
    ...OVERLAYS,
    'dev/kustomization.yaml': 'resources:\n- ../base\n\tnamespace: x\n  a: b\n',
    'prod/kustomization.yaml': 'resources: [../base]\nnamePrefix: ../base\n',
  };
  const { changes, unchecked } = movePath(inputOf(files), 'base', 'common', runner);
  expect(unchecked).toEqual(['dev']);
  expect(changes).toMatchObject({
    'dev/kustomization.yaml': 'resources:\n- ../common\n\tnamespace: x\n  a: b\n',
    'prod/kustomization.yaml': 'resources: [../common]\nnamePrefix: ../base\n',
  });
});

test('a plugin config that two overlays run is left alone, and the overlay that this breaks is named', () => {
  const overlay = 'resources: [../base]\ntransformers: [../plugins]\n';
  const files = {
    ...OVERLAYS,
    'plugins/kustomization.yaml': 'resources: [patch.yaml]\n',
    'plugins/patch.yaml': TOOLS['tools/plugins/patch.yaml'],
    ...{ 'a/kustomization.yaml': overlay, 'a/wait.yaml': configMap('resource') },
    ...{ 'b/kustomization.yaml': overlay, 'b/wait.yaml': configMap('resource') },
  };
  for (const change of [
    movePath(inputOf(files), 'a/wait.yaml', 'a/other.yaml', runner),
    deletePath(inputOf(files), 'a/wait.yaml', runner),
  ]) {
    expect(expectTold({ files, dirs: ['a', 'b'] }, change)).toEqual(['a fails']);
  }
});

test('a deleted patch takes its whole entry with it', () => {
  const files = {
    'kustomization.yaml': 'patches:\n- path: ./a.yaml\n  target: {name: a}\n- path: b.yaml\n',
    'a.yaml': '',
  };
  expect(deletePath(inputOf(files), 'a.yaml', runner).changes).toEqual({
    'kustomization.yaml': 'patches:\n- path: b.yaml\n',
    'a.yaml': null,
  });
});

test.each([
  ['', 'resources:\n- new.yaml\n'],
  ['# To come.\n', '# To come.\nresources:\n- new.yaml\n'],
  ['resources:\n', 'resources:\n- new.yaml\n'],
  ['resources: []\n', 'resources:\n- new.yaml\n'],
  ['resources:\r\n- a.yaml\r\n', 'resources:\r\n- a.yaml\r\n- new.yaml\r\n'],
  ['resources: [new.yaml]\n', undefined],
  ['resources: [\n', undefined],
])('a new file is listed once in %j, unless that is broken', (text, expected) => {
  const { changes } = addFile(inputOf({ 'kustomization.yaml': text }), 'new.yaml', 'resources', runner);
  expect(changes['kustomization.yaml']).toBe(expected);
});

test('a new overlay, then a patch and a resource in it, build and leave the other overlay alone', () => {
  let files = OVERLAYS;
  for (const [path, kind] of [
    ['dev/kustomization.yaml', 'kustomization'],
    ['dev/patches/one.yaml', 'patches'],
    ['dev/resource.yaml', 'resources'],
  ]) {
    const { changes, dir } = addFile(inputOf(files, 'prod'), path, kind, runner);
    files = withContents(files, changes);
    expect(dir).toBe('dev');
  }
  expect(files).toMatchObject(OVERLAYS);
  expect(files['dev/kustomization.yaml']).toBe(
    'resources:\n- ../base\n- resource.yaml\npatches:\n- path: patches/one.yaml\n',
  );
  expect(judge.build({ files, dir: 'dev' }).stdout).toBe(`${configMap('resource')}---\n${configMap('resource-2')}`);
});

test('a file under no kustomization is added unlisted, with a note', () => {
  const { changes, notes } = addFile(inputOf(OVERLAYS, 'prod'), 'loose.yaml', 'resources', runner);
  expect(Object.keys(changes)).toEqual(['loose.yaml']);
  expect(notes.join()).toContain('Nothing lists it');
});

test('a file is shown in the build on screen, or else its own, or else one that uses its Component', () => {
  const project = new Project({
    files: {
      ...OVERLAYS,
      'dev/kustomization.yaml': 'components: [../extra]\n',
      'extra/kustomization.yaml': 'kind: Component\n',
    },
  });
  const shown = (path, dir) => buildShowing(project, path, dir)?.id;
  expect(shown('base/resource.yaml', 'prod')).toBe('prod');
  expect(shown('base/resource.yaml', 'dev')).toBe('base');
  expect(shown('extra/kustomization.yaml', 'prod')).toBe('dev');
  expect(shown('base/notes.txt', 'prod')).toBeUndefined();
});

test('a new kustomization lists the manifests beside it, even if one above lists them, but not the patches', () => {
  const files = {
    'kustomization.yaml': 'resources: [base/a.yaml]\npatches: [{path: base/patch.yaml}]\n',
    'base/a.yaml': configMap('a'),
    'base/patch.yaml': configMap('a'),
  };
  const { changes, dir } = addFile(inputOf(files), 'base/kustomization.yaml', 'kustomization', runner);
  expect(judge.build({ files: withContents(files, changes), dir }).stdout).toBe(configMap('a'));
});

test.each([
  ['app.env', 'envs: [app.env]'],
  ['values.yaml', 'files: [values.yaml]'],
  ['nginx.conf', 'literals: [a=b]'],
])('the data file %s starts empty, and is not listed as a resource', (path, source) => {
  const files = { 'kustomization.yaml': `configMapGenerator: [{name: app, ${source}}]\n` };
  const { changes } = addFile(inputOf(files), path, 'resources', runner);
  expect(changes).toEqual({ [path]: '' });
  expect(judge.build({ files: withContents(files, changes) }).exit).toBe(0);
});
