import { describe, expect, test } from 'vitest';
import { projectOf } from '../../../project/cache.ts';
import { createRunner } from '../../../runner.ts';
import { codesOf, deployment, documents, oneLayer, problem, run, yamlOf } from '../../../testing/explained.ts';
import { fluxApp } from '../../entry.ts';

const release = (...renderers) => ({
  apiVersion: 'helm.toolkit.fluxcd.io/v2',
  kind: 'HelmRelease',
  metadata: { name: 'cache', namespace: 'shop' },
  spec: {
    chart: { spec: { chart: 'cache', version: '1.2.0', sourceRef: { kind: 'HelmRepository', name: 'charts' } } },
    values: { motto: "it's" },
    postRenderers: renderers.map((kustomize) => ({ kustomize })),
  },
});
const REPOSITORY = {
  apiVersion: 'source.toolkit.fluxcd.io/v1',
  kind: 'HelmRepository',
  metadata: { name: 'charts' },
  spec: { url: 'https://charts.example.com' },
};
const printing = (...renderers) => oneLayer(documents(release(...renderers), REPOSITORY), {});
const patching = (patch, target = { kind: 'Deployment', name: 'cache-.*' }) =>
  printing({ patches: [{ target: target ?? undefined, patch: yamlOf(patch) }] });
const adding = (path, value = 'x') => [{ op: 'add', path, value }];
const merging = (spec) => ({ apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'cache' }, spec });

describe('without the chart', () => {
  test.each([
    ['an append to a list that the chart may have', patching(adding('/spec/template/spec/containers/2/args/-'))],
    ['two removals', patching([0, 0].map(() => ({ op: 'remove', path: '/spec/template/spec/volumes/0' })))],
    ['a test', patching([{ op: 'test', path: '/spec/replicas', value: 1 }, ...adding('/spec/replicas', 2)])],
    ['a custom kind', patching(adding('/spec/any/0/thing'), { kind: 'ServiceMonitor' })],
    [
      'a custom kind with a built-in name',
      patching(adding('/spec/traffic/-'), { kind: 'Service', group: 'serving.knative.dev' }),
    ],
    ['a variable for a number', patching(merging({ replicas: '${COUNT}' }))],
    ['a variable for a pointer', patching(adding('${WHERE}'))],
    ['a variable for a whole patch', patching('${PATCH}\n')],
    ['a selector alone', patching(adding('/metadata/labels/a'), { labelSelector: 'app=cache' })],
    ['a merge', patching(merging({ template: { spec: { containers: [{ name: 'x', $patch: 'delete' }] } } }), null)],
    ['a deletion', patching({ $patch: 'delete', kind: 'any', metadata: { name: 'any' } }, { kind: 'Job' })],
  ])('is quiet about %s', (_, input) => expect(codesOf(input)).toEqual([]));

  test.each([
    ['json-unescaped-slash', patching(adding('/metadata/annotations/example.com/team')), 'example.com~1team'],
    ['json-bad-pointer', patching(adding('spec/template/spec/hostname', '${HOST}')), '/spec/template'],
    ['json-bad-pointer', patching(adding('spec/paused', true)), '/spec/paused'],
    ['json-bad-operation', patching([{ op: 'replce', path: '/spec/paused', value: true }]), 'op: replace'],
    ['json-missing-parent', patching(adding('/spec/templte/spec/priority', 1)), '/spec/template/spec/priority'],
    ['target-matches-nothing', patching(adding('/spec/paused', true), { kind: 'deployment' }), 'kind: Deployment'],
    ['field-misplaced', patching(merging({ replica: 2 })), 'replicas: 2'],
    ['field-misplaced', printing({ images: [{ name: 'cache', newtag: 'x' }] }), 'newTag: x'],
    ['yaml-syntax', patching('- op: add\n   path: /spec/paused\n  value: true\n'), 'path: /spec/paused'],
  ])('finds %s, and fixes it', (code, input, fixed) => {
    const found = problem(input, code);
    expect(found).toMatchObject({ severity: 'warning', file: 'app.yaml' });
    expect(found.fixed().stdout).toContain(fixed);
  });

  test('finds a JSON patch without a target, and a field that v2 has lost', () => {
    expect(codesOf(patching(adding('/spec/paused', true), null))).toEqual(['json-patch-no-target']);
    expect(codesOf(printing({ patchesJson6902: [] }))).toEqual(['field-misplaced']);
  });
});

describe('on a stand-in', () => {
  const withChart = (input, chart) => {
    const { file } = problem(input, 'post-renderers-not-run').standIn;
    return { tool: 'gitops', via: ['app.yaml#cache'], files: { ...input.files, [file]: yamlOf(chart) } };
  };

  test('asks for it with the command that renders the chart', () => {
    const input = printing({ images: [] });
    const { standIn } = problem({ tool: 'gitops', via: ['app.yaml#cache'], files: input.files }, 'needs-stand-in');
    expect(standIn).toEqual(problem(input, 'post-renderers-not-run').standIn);
    expect(standIn.command).toBe(
      `printf %s '{"motto":"it'\\''s"}' | helm template --repo=https://charts.example.com --version=1.2.0 --namespace=shop --values=- -- cache cache`,
    );
  });

  test('runs each post-renderer on what the one before printed, and leads to its line', () => {
    const testing = [
      { op: 'test', path: '/spec/template/spec/containers/0/image', value: 'app:2' },
      ...adding('/spec/paused', true),
    ];
    const input = printing(
      { images: [{ name: 'app', newTag: '2' }] },
      { patches: [{ target: { name: 'cache' }, patch: yamlOf(testing) }] },
    );
    const result = run(withChart(input, deployment('cache')));
    const { file, line } = result.origins()[result.stdout.split('\n').indexOf('  paused: true')];
    expect(input.files[file].split('\n')[line - 1].trim()).toBe('value: true');
    expect(result.explain().map(({ code }) => code)).toEqual(['uses-stand-in']);
  });

  test('is a build of the project once it has one, and tells a slip once', () => {
    const input = patching(adding('spec/paused', true));
    const { files } = withChart(input, deployment('cache-main'));
    const ids = (given) => projectOf({ tool: 'kustomize', files: given }, createRunner()).builds.map(({ id }) => id);
    expect(ids(input.files)).toEqual(['.']);
    expect(ids(files)).toContain('app.yaml#cache');

    const parent = { ...fluxApp('', {}).files, ...files };
    const moved = parent['cluster/shop.yaml'].replace('./shop', './');
    const via = ['cluster/shop.yaml#shop', 'cache'];
    expect(codesOf({ tool: 'gitops', via, files: { ...parent, 'cluster/shop.yaml': moved } })).toEqual([
      'json-bad-pointer',
    ]);
  });

  test('explains and fixes what depends on the chart', () => {
    const input = withChart(patching(adding('/spec/template/spec/containers/0/args/-')), deployment('cache-main'));
    expect(run(input).stderr).toMatch(/^error while running post render on files: add operation does not apply/);
    const [{ fixes }] = run(input).explain();
    expect(run({ ...input, files: { ...input.files, ...fixes[0].changes } }).stdout).toContain('- args:\n        - x');
  });
});
