import { expect, test } from 'vitest';
import { createEngine } from '../index.ts';
import { diffResource, diffResources } from './diff.ts';
import { counterparts } from './pairing.ts';
import { baseResources } from './steps.ts';
import { changesAt, isVisible, pointsOf, pointsOfResource, resourcesAt } from './timeline.ts';

const map = (name, data) => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}\ndata: ${data}\n`;
const MAPS = `${map('one', '{a: x, b: x}')}---\n${map('two', '{a: x}')}`;

function traceOf(operations, target = '{kind: ConfigMap}') {
  const kustomization = `resources: [maps.yaml]\npatches:\n- target: ${target}\n  patch: '${operations}'\n`;
  return createEngine().build({ files: { 'kustomization.yaml': kustomization, 'maps.yaml': MAPS } }).trace;
}

test('each operation of a JSON patch is a point, and one that only tests changes nothing', () => {
  const trace = traceOf(
    '[{"op": "test", "path": "/data/a", "value": "x"}, {"op": "add", "path": "/data/c", "value": "z"}]',
  );
  const points = pointsOf(trace);
  expect(points.map(({ placed, operation }) => operation?.op ?? placed.step.action)).toEqual([
    'load',
    'patch',
    'test',
    'add',
  ]);
  expect(points.map((point) => changesAt(trace, point).some(isVisible))).toEqual([true, true, false, true]);
  expect(new Set(points.map(({ key }) => key)).size).toBe(4);
});

test('a failed operation shows its resource as the operations before it left it', () => {
  const trace = traceOf('[{"op": "add", "path": "/data/c", "value": "z"}, {"op": "remove", "path": "/data/b"}]');
  const last = pointsOf(trace).at(-1);
  expect(last).toMatchObject({ failed: true, operation: { op: 'remove' } });
  const [failing, other] = changesAt(trace, last).map(({ before, after }) => diffResource(before, after));
  expect(failing).toMatchObject({ id: { name: 'two' }, status: 'unchanged', after: expect.stringContaining('c: z') });
  expect(other).toMatchObject({ id: { name: 'one' }, status: 'changed' });
  expect(resourcesAt(trace, last)).toHaveLength(2);
});

test("a resource's points leave out the patches that did not target it", () => {
  const trace = traceOf('[{"op": "remove", "path": "/data/b"}]', '{name: one}');
  expect(trace.output.map(({ lineage }) => pointsOfResource(trace, lineage).length)).toEqual([2, 1]);
});

test('resources of two overlays pair through different prefixes, namespaces and hashes', () => {
  const overlay = (name, more) =>
    `namePrefix: ${name}-\nnamespace: ${name}\nresources: [${more}../base]\nconfigMapGenerator: [{name: made, literals: [for=${name}]}]\n`;
  const files = {
    'base/kustomization.yaml': 'resources: [maps.yaml]\n',
    'base/maps.yaml': MAPS,
    'a/kustomization.yaml': overlay('a', 'extra.yaml, '),
    'a/extra.yaml': map('extra', '{}'),
    'b/kustomization.yaml': overlay('b', ''),
  };
  const [a, b] = ['a', 'b'].map((dir) => createEngine().build({ files, dir }).trace);
  const diffs = diffResources(counterparts(a, b, b.output), b.output);
  expect(diffs.map(({ id, status }) => `${id.name.slice(0, 5)} ${status}`)).toEqual([
    'b-mad changed',
    'b-one changed',
    'b-two changed',
    'a-ext deleted',
  ]);
});

test('a diff shows the annotations that kubectl prints, which kustomize would drop', () => {
  const patch = '[{"op": "add", "path": "/metadata/annotations", "value": {}}]';
  const { trace, stdout } = createEngine().patch({ resource: map('one', '{}'), type: 'json', patch });
  expect(stdout).toContain('annotations: {}');
  expect(diffResources(baseResources(trace), trace.output)).toMatchObject([{ status: 'changed', after: stdout }]);
});
