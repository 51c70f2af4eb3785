import { expect, test } from 'vitest';
import { deployment, oneLayer, run, yamlOf } from '../testing/explained.ts';
import { placeOf } from '../yaml/position.ts';
import { historyThrough } from './history.ts';
import { baseResources } from './steps.ts';

const APP = ['spec', 'template', 'spec', 'containers', 0];
const env = ['A', 'B'].map((name) => ({ name, value: '1' }));
const API = deployment('api', { env, args: ['a', 'b'], workingDir: '/' });

test.each([
  ['null', deployment('api', { workingDir: null }), ['workingDir'], 'workingDir: null'],
  ['a directive', deployment('api', { env: [{ name: 'B', $patch: 'delete' }] }), ['env', 1, 'value'], '$patch: delete'],
  ['a replaced list', deployment('api', { args: ['b'] }), ['args', 0], 'args:'],
  [
    'the deletion of the resource',
    { ...deployment('api'), spec: undefined, $patch: 'delete' },
    ['image'],
    '$patch: delete',
  ],
  [
    'an operation',
    [
      { op: 'add', path: `/${APP.join('/')}/env/0`, value: { name: 'C' } },
      { op: 'remove', path: `/${APP.join('/')}/env/2` },
    ],
    ['env', 1, 'name'],
    '- op: remove',
  ],
])('a field that %s removes leads to that line', (_, patch, path, line) => {
  const first = { patch: yamlOf(deployment('api', { image: 'app:2' })) };
  const patches = [first, { path: 'p.yaml', target: { kind: 'Deployment' } }];
  const { trace } = run(oneLayer(API, { patches }, { 'p.yaml': patch }));
  const { placed, removal } = historyThrough(trace, baseResources(trace)[0], [...APP, ...path], 1).at(-1);
  expect(placed.step.title).toBe('patch p.yaml');
  expect(placeOf(removal.at).file).toBe('p.yaml');
  expect(yamlOf(patch).split('\n')[placeOf(removal.at).line - 1].trim()).toBe(line);
});
