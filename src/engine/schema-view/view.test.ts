import { describe, expect, it } from 'vitest';
import { oneLayer, run, yamlOf } from '../testing/explained.ts';
import { readDocuments } from '../yaml/read.ts';
import { sourceOf } from '../yaml/source.ts';
import { hasField, schemaAt, schemaView } from './view.ts';

const read = (value, file = 'a.yaml') => readDocuments(sourceOf(file, yamlOf(value)))[0];
const view = schemaView();
const DEPLOYMENT = { apiVersion: 'apps/v1', kind: 'Deployment' };
const POD = ['spec', 'template', 'spec'];
const QUEUE = {
  apiVersion: 'shop.dev/v1',
  kind: 'Queue',
  metadata: { name: 'q' },
  spec: {
    workers: [
      { name: 'a', size: 1 },
      { name: 'b', size: 'big', paused: true },
    ],
  },
};

it('describes a retired API version, which is not current', () => {
  const old = { apiVersion: 'batch/v1beta1', kind: 'CronJob' };
  expect(view.current(old)).toBeUndefined();
  expect(hasField(view.kind(old)?.field('spec'), 'schedule')).toBe(true);
});

it('infers an unknown kind from all the items of its lists, and rules no field out', () => {
  const schema = view.resource(read(QUEUE));
  const worker = schemaAt(schema, ['spec', 'workers', 0]);
  expect(worker.fieldNames.map((name) => [name, worker.field(name).type])).toEqual([
    ['name', 'string'],
    ['size', 'any'],
    ['paused', 'boolean'],
  ]);
  expect(hasField(worker, 'other')).toBeUndefined();
  expect(hasField(schema.field('metadata'), 'label')).toBe(false);
});

it.each([
  ['kustomization.yaml', { resources: [] }, ['images', 0, 'newTag']],
  ['a.yaml', { apiVersion: 'builtin', kind: 'PrefixTransformer' }, ['prefix']],
  ['a.yaml', [{ op: 'add' }], [0, 'from']],
  ['a.yaml', { kind: 'Deployment' }, [...POD, 'hostname']],
])('knows what %s is from %j', (file, document, path) => {
  expect(schemaAt(view.document(read(document, file)), path)?.type).toBe('string');
});

describe('merging', () => {
  it("differs between kustomize's schema and kubectl's", () => {
    const keysIn = (tool) => schemaAt(view.merging(tool, DEPLOYMENT), [...POD, 'resourceClaims'])?.mergeKeys;
    expect([keysIn('kustomize'), keysIn('kubectl')]).toEqual([undefined, ['name']]);
    expect(schemaAt(view.merging('kubectl', DEPLOYMENT), [...POD, 'containers', 0]).typeName).toBe('Container');
  });

  it("goes by the build's `openapi` file", () => {
    const workers = { type: 'array', 'x-kubernetes-patch-strategy': 'merge', 'x-kubernetes-patch-merge-key': 'name' };
    const queue = {
      'x-kubernetes-group-version-kind': [{ group: 'shop.dev', version: 'v1', kind: 'Queue' }],
      properties: { spec: { properties: { workers } } },
    };
    const { trace } = run(oneLayer(QUEUE, { openapi: { path: 's.yaml' } }, { 's.yaml': { definitions: { queue } } }));
    expect(schemaAt(schemaView(trace).merging('kustomize', QUEUE), ['spec', 'workers']).mergeKeys).toEqual(['name']);
    expect(view.merging('kustomize', QUEUE)).toBeUndefined();
  });
});
