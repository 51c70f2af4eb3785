import { expect, it } from 'vitest';
import { nameOf } from './name.ts';
import { DEFAULTS } from './workspace.ts';

const manifest = (kind, name) =>
  `apiVersion: v1\nkind: ${kind}\nmetadata:\n  labels:\n    name: label\n  name: ${name}\n`;

it.each([
  [{ files: { 'a.yaml': manifest('Service', 'a'), 'b.yaml': manifest('Deployment', 'b') } }, 'Deployment b'],
  [{ files: { 'base/a.yaml': manifest('Service', 'a').replaceAll('\n', '\r\n') }, dir: 'envs/qa' }, 'Service a in qa'],
  [{ files: { 'a.yaml': 'kind: Pod\nmetadata: {name: flow}\n' } }, 'Pod flow'],
  [{ mode: 'kubectl', files: { 'resource.yaml': '{"kind": "Job", "metadata": {"name": "j"}}' } }, 'Job j'],
  [{ files: { 'kustomization.yaml': 'kind: Kustomization\n', 'a.yaml': Uint8Array.of(255) } }, 'Untitled'],
  [{ files: {}, exercise: { task: 'Scale it.\nThen more.', goal: '' } }, 'Exercise: Scale it.'],
])('names %j', (workspace, name) => {
  expect(nameOf({ ...DEFAULTS, ...workspace })).toBe(name);
});
