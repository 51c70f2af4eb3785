import { describe, expect, it } from 'vitest';
import { deployment, oneLayer, problem } from '../../../testing/explained.ts';

const CONTAINERS = 'spec.template.spec.containers';
const MODE = { name: 'MODE', value: 'live' };
const API = deployment('api', { env: [MODE] });

function copying(path, options) {
  const targets = [{ select: { kind: 'Deployment' }, fieldPaths: [path], options }];
  return problem(oneLayer(API, { replacements: [{ sourceValue: 'Always', targets }] }), 'replacement-not-found');
}

const containerAfter = (found, title) => found.fixed(title).resources[0].spec.template.spec.containers;

describe('the path of a target', () => {
  it.each([
    `${CONTAINERS}[0].image`,
    `$.${CONTAINERS}[name=app].image`,
    '/spec/template/spec/containers/0/image',
    `${CONTAINERS}.app.image`,
    `${CONTAINERS}.image`,
    `${CONTAINERS}.1.image`,
    `${CONTAINERS}.[name=web].image`,
    'spec.containers.0.image',
    'spec.tempalte.spec.containers.0.imgae',
  ])('%s is corrected', (path) => {
    expect(containerAfter(copying(path))).toEqual([{ name: 'app', image: 'Always', env: [MODE] }]);
  });

  it.each([
    [`${CONTAINERS}.0.imagePullPolicy`, undefined],
    ['sepc.template.spec.containers.*.imagePullPolicy', { create: true }],
  ])('%s is not led to another field that looks like it', (path, options) => {
    expect(containerAfter(copying(path, options))[0]).toMatchObject({ image: 'app:1', imagePullPolicy: 'Always' });
  });

  it.each([`${CONTAINERS}.0.env.[name=POLICY].value`, `${CONTAINERS}.0.env.3.value`])(
    '%s is not led to another variable',
    (path) => {
      const found = copying(path);
      expect(found.fixes.filter(({ title }) => title.startsWith('Use'))).toEqual([]);
    },
  );

  it('names the container that it offers for a position past the end', () => {
    expect(copying(`${CONTAINERS}.2.image`).fixes[0].title).toBe(`Use \`${CONTAINERS}.[name=app].image\``);
  });

  it('creates the variable that it names', () => {
    expect(containerAfter(copying(`${CONTAINERS}.0.env.[name=POLICY].value`))[0].env).toEqual([
      MODE,
      { name: 'POLICY', value: 'Always' },
    ]);
  });
});

it('a replacement with both a `path` and fields of its own becomes two', () => {
  const into = (field) => ({
    sourceValue: field,
    targets: [{ select: { kind: 'Deployment' }, fieldPaths: [`${CONTAINERS}.0.${field}`] }],
  });
  const input = oneLayer(
    API,
    { replacements: [{ path: 'name.yaml', ...into('image') }] },
    { 'name.yaml': into('name') },
  );
  expect(containerAfter(problem(input, 'replacement-invalid'))[0]).toMatchObject({ name: 'name', image: 'image' });
});
