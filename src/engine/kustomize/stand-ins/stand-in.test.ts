import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { stepsOf } from '../../trace/steps.ts';
import { createBuilder } from '../build.ts';

const build = (files) => createBuilder()({ files, dir: 'app' });
const app = (kustomization, more = {}) => ({ 'app/kustomization.yaml': kustomization, ...more });
const needOf = (files) => build(files).trace.stop.failure;
const withStandIn = (files, text) => ({ ...files, [needOf(files).file]: text });
const configMap = (name, rest = '') => `{apiVersion: v1, kind: ConfigMap, metadata: {name: ${name}}${rest}}`;

describe('a remote entry', () => {
  test.each([
    ['https://example.com/team/shop//deploy?ref=v1', "kustomize build 'https://example.com/team/shop//deploy?ref=v1'"],
    ['github.com/team/shop/deploy', 'kustomize build github.com/team/shop/deploy'],
    ['git@example.com:team/shop.git', 'kustomize build git@example.com:team/shop.git'],
    [
      'https://github.com/team/shop/releases/download/v1/all.yaml',
      'curl -fsSL https://github.com/team/shop/releases/download/v1/all.yaml',
    ],
    ['https://example.com/install', 'curl -fsSL https://example.com/install'],
  ])('%s asks for its command', (url, command) => {
    expect(needOf(app(`resources: ["${url}"]`))).toMatchObject({ kind: 'needs-stand-in', command, empty: false });
  });

  const remote = (ref) => app(`{resources: ["https://me:secret@example.com/team/shop?ref=${ref}"], namePrefix: x-}`);

  test('has a readable stand-in beside its kustomization, another for each version', () => {
    expect(needOf(remote('v1')).file).toMatch(/^app\/\.patchlab\/example\.com-team-shop-v1-[\da-f]{8}\.yaml$/);
    expect(build({ ...withStandIn(remote('v1'), configMap('a')), ...remote('v2') }).exit).toBe(1);
  });

  test('builds from its stand-in, as a step of its own', () => {
    const files = withStandIn(remote('v1'), configMap('a'));
    const { stdout, trace } = build(files);
    expect(stdout).toContain('name: x-a');
    expect(stepsOf(trace)[0].step.action).toBe('stand-in');
    expect([...trace.filesRead].sort()).toEqual(Object.keys(files).sort());
  });

  test.each(['', '# paste here\n'])('still fails with a stand-in that holds only %j', (text) => {
    expect(needOf(withStandIn(remote('v1'), text))).toMatchObject({ kind: 'needs-stand-in', empty: true });
  });

  test('can be a patch', () => {
    const files = app('{resources: [a.yaml], patches: [{path: "https://example.com/p.yaml"}]}', {
      'app/a.yaml': configMap('a'),
    });
    expect(build(withStandIn(files, configMap('a', ', data: {b: c}'))).stdout).toContain('b: c');
  });
});

describe('a Helm chart', () => {
  const chart = (fields, more) => app(`{namespace: shop, helmCharts: [{name: cache, ${fields}}]}`, more);

  // scripts/helm.real.test.ts runs the command with the real tools, and compares these messages with kustomize's.
  test.each([
    ['valuesFile: ../v.yaml', "security; file '/project/v.yaml' is not in or below '/project/app'"],
    ['valuesMerge: nope', '`: valuesMerge must be one of [merge override replace]'],
    ['additionalValuesFiles: [../v.yaml]', '`: could not load additionalValuesFile: security; file'],
    ['valuesFile: gone.yaml', 'lstat /project/app/gone.yaml: no such file or directory'],
    ['releaseName: --post-renderer=sh', "starts with '-'"],
  ])('with %s is refused', (fields, message) => {
    expect(build(chart(fields, { 'v.yaml': 'a: 1' })).stderr).toContain(message);
  });

  test('keeps its text as text in the shell, on one line', () => {
    const releaseName = `it's $(echo no) "; echo no \\n %s \u202e`;
    const { command } = needOf(chart(`releaseName: ${JSON.stringify(releaseName)}`));
    const kustomize = 'kustomize() { cp "$2/kustomization.yaml" "$2/helm.out"; }';
    const printed = execFileSync('sh', ['-c', `${kustomize}; ${command}`], { encoding: 'utf8' });
    expect(command).toMatch(/^[ -~]+$/);
    expect(JSON.parse(printed.split('\n')[1])).toEqual({
      helmCharts: [{ name: 'cache', namespace: 'shop', releaseName }],
    });
  });

  test('builds from a stand-in that version 1 named, even without its values file', () => {
    const files = chart('version: 1.2.3, repo: "https://example.com/c", valuesFile: v.yaml, valuesInline: {a: 1}');
    const saved = { ...files, 'app/.patchlab/helm-cache-1.2.3-bdff4b73.yaml': configMap('a') };
    expect(build(saved).stdout).toContain('name: a');
  });

  test('places its own resources, whatever the namespace field says', () => {
    const { stdout } = build(withStandIn(chart('version: v1'), configMap('a, namespace: own')));
    expect(stdout).toBe('apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  namespace: own\n');
  });

  test('needs a new stand-in when its values change', () => {
    const files = withStandIn(chart('valuesFile: v.yaml', { 'app/v.yaml': 'a: 1' }), configMap('a'));
    expect([build(files).exit, build({ ...files, 'app/v.yaml': 'a: 2' }).exit]).toEqual([0, 1]);
  });
});

describe('an external plugin', () => {
  const plugin = { 'app/p.yaml': '{apiVersion: example.com/v1, kind: Sealer, metadata: {name: p}}' };

  test('that generates is replaced by its output', () => {
    const files = app('{generators: [p.yaml], namePrefix: x-}', plugin);
    expect(needOf(files).command).toContain('kustomize build --enable-alpha-plugins ');
    expect(build(withStandIn(files, configMap('a'))).stdout).toContain('name: x-a');
  });

  const transformed = (value) =>
    app(
      `{configMapGenerator: [{name: kept, literals: [a=${value}]}, {name: dropped}], transformers: [p.yaml]}`,
      plugin,
    );
  const output = `${configMap('kept', ', data: {a: sealed}')}\n---\n${configMap('added')}`;

  test('that transforms replaces all resources, and those that remain still get their hash', () => {
    const names = build(withStandIn(transformed(1), output)).stdout.match(/name: .*/g);
    expect(names).toEqual(['name: added', expect.stringMatching(/^name: kept-\w{10}$/)]);
  });

  test('that transforms needs a new stand-in when what it is given changes', () => {
    expect(build({ ...withStandIn(transformed(1), output), ...transformed(2) }).trace.stop.failure.kind).toBe(
      'needs-stand-in',
    );
  });
});

test('a remote component is given the resources of its parent', () => {
  const files = app('{resources: [a.yaml], components: ["github.com/team/shop/part"]}', {
    'app/a.yaml': configMap('a'),
  });
  expect(needOf(files)).toMatchObject({ need: 'remote-component', command: expect.stringContaining('name: a') });
  expect(build(withStandIn(files, configMap('a', ', data: {b: c}'))).stdout).toContain('b: c');
});
