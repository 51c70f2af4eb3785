import { describe, expect, test } from 'vitest';
import { withChanges } from '../input.ts';
import { createRunner } from '../runner.ts';
import { fixtureFiles, inputOf, readFixtures } from '../testing/cases.ts';
import { deployment, project as inputFrom } from '../testing/explained.ts';
import { changesOf } from '../yaml/edit/index.ts';
import { sourceOf } from '../yaml/source.ts';
import { withOtherBuilds } from './other-builds.ts';
import { kustomizationPaths } from './path-entries.ts';
import { Project } from './project.ts';
import { relinked } from './relink.ts';

const INPUT = inputFrom(
  {
    'base/kustomization.yaml': { resources: ['api.yaml'], configMapGenerator: [{ name: 'c', files: ['key=c.txt'] }] },
    'base/api.yaml': deployment('api'),
    'base/c.txt': 'text',
    'spot/kustomization.yaml': { kind: 'Component', patches: [{ path: 'spot.yaml' }] },
    'spot/spot.yaml': deployment('api', { tty: true }),
    'plugins/kustomization.yaml': { resources: ['patcher.yaml'] },
    'plugins/patcher.yaml': {
      apiVersion: 'builtin',
      kind: 'PatchTransformer',
      metadata: { name: 'p' },
      path: 'own.yaml',
    },
    'envs/dev/kustomization.yaml': { resources: ['../../base'], components: ['../../spot'] },
    'envs/prod/kustomization.yaml': { resources: ['../../base'], transformers: ['../../plugins'] },
    'envs/prod/own.yaml': deployment('api', { stdin: true }),
    'envs/broken/kustomization.yaml': { resources: ['gone.yaml', '../later', '../../base'], typo: 1 },
  },
  'envs/dev',
);

describe('a project', () => {
  const project = new Project(INPUT);
  const readers = (path) => project.readersOf([path]).map(({ id }) => id);

  test('has a build for each kustomization, the top-level ones first', () => {
    expect(project.builds.map(({ id, role }) => `${id} ${role}`)).toEqual([
      'envs/broken top-level',
      'envs/dev top-level',
      'envs/prod top-level',
      'base base',
      'plugins plugins',
      'spot component',
    ]);
    expect(project.usersOf(project.builds.at(-1)).map(({ id }) => id)).toEqual(['envs/dev']);
  });

  test('knows who reads a file, past any failure', () => {
    expect(readers('base/c.txt')).toEqual(['envs/broken', 'envs/dev', 'envs/prod', 'base']);
    expect(readers('spot/spot.yaml')).toEqual(['envs/dev', 'spot']);
    expect(readers('base/notes.txt')).toEqual([]);
  });

  test("starts a plugin's paths from the kustomization that runs it", () => {
    expect(readers('envs/prod/own.yaml')).toEqual(['envs/prod']);
  });

  test('knows who would read a file that is not there yet', () => {
    expect(readers('envs/broken/gone.yaml')).toEqual(['envs/broken']);
    expect(readers('envs/later/kustomization.yaml')).toEqual(['envs/broken']);
    expect(readers('spot/kustomization.yml')).toEqual(['envs/dev', 'spot']);
    expect(readers('spot/.patchlab/chart.yaml')).toEqual(['envs/dev', 'spot']);
  });

  test('has the entries that a move has to change', () => {
    const moves = { base: 'lib/base', 'base/api.yaml': 'lib/base/api.yaml', 'base/c.txt': 'lib/c.txt' };
    const changes = changesOf(relinked(project.references, (path) => moves[path] ?? path));
    expect(changes['base/kustomization.yaml']).toBe(
      INPUT.files['base/kustomization.yaml'].replace('=c.txt', '=../c.txt'),
    );
    expect(changes['envs/prod/kustomization.yaml']).toContain('- ../../lib/base\n');
    expect(Object.keys(changes)).toHaveLength(4);
  });
});

test.each([
  ['RESOURCES: [a.yaml]\nnamePrefix: a.b/\nopenapi: {path: s.json, version: v1.2}', ['a.yaml', 's.json']],
  ['secretGenerator: [{name: a.b, env: a.env, literals: [b.txt], files: [k=c.txt]}]', ['a.env', 'c.txt']],
  ['patchesStrategicMerge: [a.yaml, "{kind: A, metadata: {name: b}}"]', ['a.yaml']],
  ['transformers: ["{apiVersion: builtin, kind: PatchTransformer, metadata: {name: a}, path: p.yaml}"]', ['p.yaml']],
  ['helmCharts: [{name: a, valuesFile: v.yaml, valuesInline: {path: b.yaml}}]', ['v.yaml']],
  ['resources: base\npatches: [a.yaml]\nresourses: [other]', ['base', 'a.yaml', 'other']],
  ['resources:\n- base # b.yaml\n\tpatches:\n- path: p.yaml', ['base', 'p.yaml']],
])('%j names %j', (text, paths) => {
  expect(kustomizationPaths(sourceOf('', text)).map(({ path }) => path)).toEqual(paths);
});

test.each(fixtureFiles())('every file that a build of %s reads is known without building', (file) => {
  const runner = createRunner();
  const unknown = readFixtures(file).flatMap((fixture) => {
    const input = inputOf(fixture);
    if (input.tool !== 'kustomize') return [];
    const { files } = new Project(input).reach(input.dir ?? '.');
    return [...runner(input).trace.filesRead]
      .filter((path) => !files.has(path))
      .map((path) => `${fixture.name}: ${path}`);
  });
  expect(unknown).toEqual([]);
});

test('a check builds only what the change reaches, and what it had before only once', () => {
  const runner = createRunner();
  const built = [];
  const counting = (input) => built.push(input.dir) && runner(input);
  const changed = (input, changes) => withOtherBuilds({ changes }, input, counting).alsoChanges ?? [];
  const edited = (changes) => ({ ...INPUT, files: withChanges(INPUT.files, changes) });

  expect(changed(INPUT, { 'spot/spot.yaml': '' })).toEqual([]);
  expect(built).toEqual([]);
  expect(changed(INPUT, { 'base/c.txt': 'new' })).toEqual(['envs/prod']);
  expect(built.splice(0)).toEqual(['envs/broken', 'envs/broken', 'envs/dev', 'envs/prod', 'envs/prod']);
  expect(changed(edited({ 'spot/spot.yaml': '' }), { 'base/c.txt': 'new' })).toEqual(['envs/prod']);
  expect(built.splice(0)).toEqual(['envs/broken', 'envs/dev', 'envs/prod']);
  expect(changed(edited({ 'envs/prod/own.yaml': '[' }), { 'base/c.txt': 'new' })).toEqual([]);
});
