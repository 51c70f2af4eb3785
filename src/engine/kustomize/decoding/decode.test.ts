import { expect, test } from 'vitest';
import { attempt } from '../../failure.ts';
import { placeOf } from '../../yaml/position.ts';
import { readKustomization } from '../kustomization/read.ts';
import { scalarOf, spanOf } from './shape.ts';

const read = (text) => attempt(() => readKustomization({ file: 'kustomization.yaml', text }));

test('every independent error is collected, with its path and what was expected', () => {
  const { failure } = read('resources: a.yaml\npatches:\n- a.yaml\n- targets: {}\nnamespace: 3\n');
  expect(failure.errors.map(({ problem, path, at }) => [problem, path.join('.'), placeOf(at).line])).toEqual([
    ['wrong-type', 'namespace', 5],
    ['wrong-type', 'patches.0', 3],
    ['unknown-field', 'patches.1.targets', 4],
    ['wrong-type', 'resources', 1],
  ]);
  expect(Object.keys(failure.errors[2].known)).toEqual(['path', 'patch', 'target', 'options']);
  expect(failure.errors[3].expected.form).toBe('list');
});

test('a field is found in any case, and an absent one stands at its struct', () => {
  const kustomization = read('resources: []\nNAMESPACE: shop\nimages:\n- name: a\n');
  expect(scalarOf(kustomization, 'namespace').text).toBe('shop');
  expect(placeOf(spanOf(kustomization, 'namespace')).line).toBe(2);
  expect(placeOf(spanOf(kustomization.images[0], 'newTag')).line).toBe(4);
});

test('keys named like object properties are unknown fields, or ordinary labels', () => {
  expect(read('constructor: a\n__proto__: b\nnode: c').failure.errors).toHaveLength(3);
  expect(read('commonLabels: {__proto__: a}').commonLabels.map(([key]) => key.text)).toEqual(['__proto__']);
});
