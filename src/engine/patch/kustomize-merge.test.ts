// What the merge prints is in the fixtures. These are about what it shares and records.
import { expect, test } from 'vitest';
import { readResources } from '../resource/read.ts';
import { KUSTOMIZE_SCHEMA } from '../schema/builtin.ts';
import { getIn } from '../yaml/node.ts';
import { strategicMerge } from './kustomize-merge.ts';

const read = (file, spec, kind = 'Pod') =>
  readResources({ file, text: `{apiVersion: v1, kind: ${kind}, metadata: {name: api}, spec: ${spec}}` })[0];
const pod = read('pod.yaml', '{containers: [{name: app, image: a}, {name: proxy, image: p, args: [x]}]}');
const patched = (spec) => strategicMerge(pod, read('patch.yaml', spec), KUSTOMIZE_SCHEMA);
const container = (node, ...path) => getIn(node, ['spec', 'containers', ...path]);

test('a patch that only names an item gives the same object', () => {
  expect(patched('{containers: [{name: app}]}').after).toBe(pod);
});

test('only a changed value comes from the patch, and the rest is shared', () => {
  const { after } = patched('{containers: [{name: proxy, image: q}]}');
  expect(container(after, 0, 'image').source.file).toBe('patch.yaml');
  expect(container(after, 0, 'name').source.file).toBe('pod.yaml');
  expect(container(after, 1)).toBe(container(pod, 0));
});

test('each list that the patch names is recorded at its old path', () => {
  const { lists } = patched('{containers: [{name: proxy, args: [y], extra: [z]}], volumes: [{name: tmp}]}');
  expect(lists.map(({ path, outcome, before }) => [path.join('.'), outcome, before?.items.length])).toEqual([
    ['spec.containers.1.args', { how: 'replaced', why: 'no-merge-key' }, 1],
    ['spec.containers.1.extra', { how: 'replaced', why: 'unknown-field' }, undefined],
    ['spec.containers', { how: 'merged', keys: ['name'] }, 2],
    ['spec.volumes', { how: 'merged', keys: ['name'] }, undefined],
  ]);
});

test('a list is recorded as replaced for a directive, and for a kind without a schema', () => {
  expect(patched('{containers: [{$patch: replace}]}').lists[0].outcome.why).toBe('directive');
  const widget = (file) => read(file, '{parts: [a]}', 'Widget');
  expect(strategicMerge(widget('a.yaml'), widget('b.yaml'), KUSTOMIZE_SCHEMA).lists[0].outcome.why).toBe(
    'unknown-kind',
  );
});

test('lists in an item whose replacement kustomize undoes are not recorded', () => {
  const { lists } = patched('{containers: [{name: proxy, $patch: replace, args: [y]}]}');
  expect(lists.map(({ path }) => path.join('.'))).toEqual(['spec.containers']);
});
