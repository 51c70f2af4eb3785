import { describe, expect, it } from 'vitest';
import { deployment, documents, oneLayer, problem } from '../../../testing/explained.ts';

const SETTINGS = {
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name: 'settings', namespace: 'shop' },
  data: { 'app.image': 'new', port: 'http' },
};
const build = (fields) => oneLayer(documents(SETTINGS, deployment('api', {}, { priority: 1 })), fields);

describe('a replacement', () => {
  const IMAGE = 'spec.template.spec.containers.0.image';
  const replacing = (source, path) =>
    build({
      replacements: [
        {
          source: { kind: 'ConfigMap', name: 'settings', fieldPath: 'data.[app.image]', ...source },
          targets: [{ select: { kind: 'Deployment' }, fieldPaths: [path] }],
        },
      ],
    });

  it.each([
    [{ name: 'setings' }, IMAGE],
    [{ kind: 'Secret' }, IMAGE],
    [{ fieldPath: 'data.app.image' }, IMAGE],
    [{}, 'spec.template.spec.containers[0].image'],
    [{}, '/spec/template/spec/containers/0/image'],
    [{}, 'spec.template.spec.containers.image'],
    [{}, 'spec.template.spec.containers.[name=apq].image'],
    [{}, 'spec.template.spec.containers.3.image'],
    [{}, 'spec.template.containers.0.image'],
  ])('with %j and %s is corrected', (source, path) => {
    expect(problem(replacing(source, path), 'replacement-not-found').fixed().stdout).toContain('- image: new');
  });

  it('marks the step that is missing, and creates it', () => {
    const found = problem(replacing({}, 'spec.template.spec.hostname'), 'replacement-not-found');
    expect(found.marked).toBe('hostname');
    expect(found.fixed(/Create/).stdout).toContain('hostname: new');
  });

  it('points at the field whose type the text does not fit', () => {
    const found = problem(replacing({ fieldPath: 'data.port' }, 'spec.template.spec.priority'), 'yaml-value-invalid');
    expect(found.related[0].label).toBe('the field starts out as a number');
    expect(found.fixed().resources[1].spec.template.spec.priority).toBe('http');
  });
});

describe('a generator', () => {
  const generating = (entry) => build({ configMapGenerator: [{ name: 'settings', literals: ['a=1'], ...entry }] });

  it.each([{ behavior: 'merge' }, { namespace: 'shop' }, { namespace: 'shop', behavior: 'Merge' }])(
    'with %j comes to merge',
    (entry) => {
      expect(problem(generating(entry), 'generator-behavior').fixed().resources[0].data).toMatchObject({
        a: '1',
        port: 'http',
      });
    },
  );

  it('moves an entry that merges into a ConfigMap out of `secretGenerator`', () => {
    const settings = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' }, data: { a: 'x' } };
    const input = oneLayer(settings, { secretGenerator: [{ name: 'settings', behavior: 'merge', literals: ['b=y'] }] });
    expect(problem(input, 'generator-behavior').fixed().resources).toEqual([{ ...settings, data: { a: 'x', b: 'y' } }]);
  });

  it('never quotes a literal', () => {
    const found = problem(
      build({ secretGenerator: [{ name: 'db', literals: ['password:hunter2'] }] }),
      'generator-invalid',
    );
    expect(
      [found.message, found.label, found.why, found.notes, found.fixes.map(({ title }) => title)].join(),
    ).not.toContain('hunter2');
    expect(found.fixed().stdout).toContain(`password: ${btoa('hunter2')}`);
  });
});

it('corrects the name in `replicas`', () => {
  const found = problem(
    build({ namePrefix: 'dev-', replicas: [{ name: 'api-server', count: 2 }] }),
    'replicas-match-nothing',
  );
  expect(found.fixed().resources[1].spec.replicas).toBe(2);
});

it('gives a var the API version that it lacks', () => {
  const found = problem(build({ vars: [{ name: 'API', objref: { kind: 'Deployment', name: 'api' } }] }), 'var-invalid');
  expect(found.fixed(/apps\/v1/).exit).toBe(0);
});

it.each([
  ['kustomization-invalid', { sortOptions: { order: 'Legacy' } }, 'Use `order: legacy`'],
  [
    'kustomization-invalid',
    { kind: 'kustomization' },
    'Declare it as a Kustomization of `kustomize.config.k8s.io/v1beta1`',
  ],
  ['openapi-invalid', { openapi: { version: 'v1.30.0' } }, 'Use `version: v1.21.2`'],
  [
    'plugin-invalid',
    { generators: ['{apiVersion: builtin, kind: AnnotationsTransformer, metadata: {name: a}}'] },
    'Move it to `transformers`',
  ],
])('fixes %s in %j', (code, fields, title) => {
  expect(problem(build(fields), code).fixed()).toMatchObject({ exit: 0, fix: { title } });
});
