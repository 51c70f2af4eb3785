import { expect, it } from 'vitest';
import { createEngine } from '../../engine/index.ts';
import { DEFAULTS } from '../workspace.ts';
import { withStockPatches } from './stock.ts';

it('rewrites every use of createParent so that stock kustomize prints the same', () => {
  const entry = (field) =>
    `- target: {kind: Pod}\n  patch: |\n    - op: add\n      path: /spec/${field}/-\n      createParent: true\n      value: {name: a}\n`;
  const files = {
    'kustomization.yaml': `resources: [pod.yaml]\npatches:\n${entry('volumes')}${entry('initContainers')}`,
    'pod.yaml': 'apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  hostname: a\n',
  };
  const engine = createEngine();
  const rewritten = withStockPatches(engine, { ...DEFAULTS, files });
  expect(engine.build({ files, stock: true }).exit).toBe(1);
  expect(engine.build({ files: rewritten.files, stock: true }).stdout).toBe(engine.build({ files }).stdout);
});

it('refuses a rewrite that would change another overlay', () => {
  const pod = (spec) => `apiVersion: v1\nkind: Pod\nmetadata: {name: api}\nspec: ${spec}\n`;
  const overlay = 'resources: [pod.yaml]\ncomponents: [../pool]\n';
  const files = {
    'pool/kustomization.yaml': 'kind: Component\npatches:\n- path: pool.yaml\n  target: {kind: Pod}\n',
    'pool/pool.yaml': '- op: add\n  path: /spec/nodeSelector/pool\n  value: web\n  createParent: true\n',
    'dev/kustomization.yaml': overlay,
    'dev/pod.yaml': pod('{hostname: api}'),
    'prod/kustomization.yaml': overlay,
    'prod/pod.yaml': pod('{nodeSelector: {disk: ssd}}'),
  };
  expect(() => withStockPatches(createEngine(), { ...DEFAULTS, files, dir: 'dev' })).toThrow('Also changes `prod`');
});
