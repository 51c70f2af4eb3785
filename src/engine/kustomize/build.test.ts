import { describe, expect, test } from 'vitest';
import { originsOf } from '../trace/origins.ts';
import { failedLayers, stepsOf } from '../trace/steps.ts';
import { get, NOWHERE, stringNode } from '../yaml/node.ts';
import { readYamlAsJson } from '../yaml/read-json.ts';
import { createBuilder } from './build.ts';

const build = (files, options = {}) => createBuilder()({ files, ...options });
const configMap = (name) => `{apiVersion: v1, kind: ConfigMap, metadata: {name: ${name}}}`;
const titles = ({ trace }) => stepsOf(trace).map(({ step }) => step.title);

describe('the trace', () => {
  test('has the steps of every layer in order, then the final passes that did something', () => {
    const run = build({
      'kustomization.yaml': '{resources: [base], configMapGenerator: [{name: made}], transformers: [hash.yaml]}',
      'hash.yaml': '{apiVersion: builtin, kind: HashTransformer, metadata: {name: early}}',
      'base/kustomization.yaml': 'resources: [a.yaml]',
      'base/a.yaml': configMap('a'),
      'unused.yaml': '',
    });
    expect(titles(run)).toEqual(['load a.yaml', 'generate made', 'hash suffixes', 'hash suffixes']);
    expect([...run.trace.filesRead].sort()).toEqual([
      'base/a.yaml',
      'base/kustomization.yaml',
      'hash.yaml',
      'kustomization.yaml',
    ]);
  });

  test('of a failed build leads through the layers to the step that failed', () => {
    const run = build({
      'kustomization.yaml': 'resources: [good, bad]',
      'good/kustomization.yaml': 'resources: []',
      'bad/kustomization.yaml': 'resources: [a.yaml, gone.yaml]',
      'bad/a.yaml': configMap('a'),
    });
    expect(failedLayers(run.trace).map(({ dir }) => dir)).toEqual(['.', 'bad']);
    expect(stepsOf(run.trace).map(({ step }) => Boolean(step.failed))).toEqual([false, true]);
    expect(run.trace.stop.failure).toMatchObject({ kind: 'file-not-found', path: 'bad/gone.yaml' });
    expect(run.trace.filesRead).toContain('bad/a.yaml');
  });

  test('gives each copy of a base its own lineages', () => {
    const { trace } = build({
      'kustomization.yaml': 'components: [part, part]',
      'part/kustomization.yaml': '{kind: Component, resources: [../base], namePrefix: x}',
      'base/kustomization.yaml': 'resources: [a.yaml]',
      'base/a.yaml': configMap('a'),
    });
    expect(new Set(trace.output.map(({ lineage }) => lineage)).size).toBe(2);
  });

  test('leads generated values to the lines that set them', () => {
    const run = build({
      'kustomization.yaml': 'configMapGenerator:\n- name: made\n  envs: [a.env]\n  literals:\n  - B=2\n',
      'a.env': '# note\nA=1\n',
    });
    const originOf = (text) => originsOf(run.trace)[run.stdout.split('\n').findIndex((line) => line.includes(text))];
    expect([originOf('A:'), originOf('B:'), originOf('name:')]).toEqual([
      { file: 'a.env', line: 2 },
      { file: 'kustomization.yaml', line: 5 },
      { file: 'kustomization.yaml', line: 2 },
    ]);
  });
});

describe('paths', () => {
  const files = {
    'kustomization.yaml': 'resources: [../shop/a.yaml, /srv/shop/b.yaml]',
    'a.yaml': configMap('a'),
    'b.yaml': configMap('b'),
  };

  test('can leave the workspace and come back through its root', () => {
    expect(build(files, { root: '/srv/shop' }).trace.output).toHaveLength(2);
    expect(build(files, { root: '/srv/other' }).stderr).toContain('lstat /srv/shop: no such file');
  });

  test('may be named like object properties', () => {
    const named = Object.fromEntries([
      ['kustomization.yaml', 'resources: [__proto__]'],
      ['__proto__', configMap('a')],
    ]);
    expect(build(named).stdout).toContain('name: a');
  });

  test('are restricted by where a symbolic link ends', () => {
    const linked = { 'app/kustomization.yaml': 'resources: [link.yaml]', 'shared/a.yaml': configMap('a') };
    const options = { dir: 'app', symlinks: { 'app/link.yaml': 'shared/a.yaml' } };
    expect(build(linked, options).stderr).toContain("security; file '/project/app/link.yaml' is not in or below");
    expect(build(linked, { ...options, loadRestrictor: 'LoadRestrictionsNone' }).stdout).toContain('name: a');
  });
});

test('an env file ends at a line of 64 kB, as it does for kustomize', () => {
  const keysAfter = (length) => {
    const env = `A=1\nB=${'x'.repeat(length - 2)}\nC=3\n`;
    return build({ 'kustomization.yaml': 'configMapGenerator: [{name: a, envs: [a.env]}]', 'a.env': env }).stdout.match(
      /\b[ABC](?=:)/g,
    );
  };
  expect([keysAfter(65_535), keysAfter(65_536)]).toEqual([['A', 'B', 'C'], ['A']]);
});

test('a failure among resources that cannot be printed is still a result', () => {
  const run = build({
    'kustomization.yaml': '{resources: [a.yaml], namespace: shop}',
    'a.yaml': `${configMap('a, namespace: one')}\n---\n${configMap('a, namespace: two, x: 1, x: 2')}`,
  });
  expect(run.exit).toBe(1);
  expect(run.stderr).toContain('mapping key "x" already defined');
});

test('a build can start from a kustomization that is part of another file', () => {
  const files = {
    'deploy.yaml': 'name: shop\nkustomize:\n  resources: [map.yaml]\n  namespace: live\n',
    'map.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n',
  };
  const top = (loader) => get(readYamlAsJson(loader.read(stringNode('deploy.yaml', NOWHERE)).source), 'kustomize');
  const { stdout, trace } = createBuilder()({ files }, top);
  expect(stdout).toBe(`${files['map.yaml']}  namespace: live\n`);
  expect(originsOf(trace).at(-1)).toEqual({ file: 'deploy.yaml', line: 4 });
});
