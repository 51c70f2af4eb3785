import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { createEngine } from '../index.ts';
import { fixtureFiles, readFixtures, runCase } from '../testing/cases.ts';
import { run } from '../testing/explained.ts';

/** Every value that the generator writes is a token of its own, so that one can be changed and then recognised. */
const TOKEN = /tok\d+x/g;

const POD = '/spec/template/spec';
const HEAD = { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'api' } };
const TARGET = { kind: 'Deployment' };

const pod = (container) => ({ ...HEAD, spec: { template: { spec: { containers: [{ name: 'app', ...container }] } } } });
const merge = (token) => pod({ env: [{ name: 'A', value: token() }], args: [token(), token()] });
const operations = (token) => [
  { op: 'add', path: `${POD}/containers/0/env/-`, value: { name: token(), value: token() } },
  { op: 'replace', path: `${POD}/containers/0/workingDir`, value: token() },
  { op: 'copy', from: `${POD}/containers/0/workingDir`, path: `${POD}/hostname` },
];
const copyTo = (fieldPath, options) => [{ select: TARGET, fieldPaths: [fieldPath], options }];

/** What a layer can do: entries for its kustomization, given ways to make a token and to write a file. */
const FEATURES = {
  mergeFile: (token, file) => ({ patches: [{ path: file(merge(token)) }] }),
  mergeInline: (token) => ({ patches: [{ patch: stringify(merge(token)) }] }),
  oldMerge: (token) => ({ patchesStrategicMerge: [stringify(merge(token))] }),
  jsonFile: (token, file) => ({
    patches: [{ path: file(JSON.stringify(operations(token), null, 2)), target: TARGET }],
  }),
  jsonInline: (token) => ({ patches: [{ patch: stringify(operations(token)), target: TARGET }] }),
  plugin: (token) => ({
    transformers: [
      stringify({
        apiVersion: 'builtin',
        kind: 'PatchTransformer',
        metadata: { name: 'p' },
        patch: stringify(merge(token)),
      }),
    ],
  }),
  literals: (token) => ({
    configMapGenerator: [{ name: 'settings', behavior: 'merge', literals: [`A=${token()}`, `B=${token()}`] }],
  }),
  envFile: (token, file) => ({
    configMapGenerator: [
      { name: 'settings', behavior: 'merge', envs: [file(`# A comment.\nA=${token()}\n\nC=${token()}\n`)] },
    ],
  }),
  wholeFile: (token, file) => ({
    configMapGenerator: [
      { name: 'settings', behavior: 'merge', files: [`text=${file(`${token()}\n\n${token()}\n`)}`] },
    ],
  }),
  replacement: () => ({
    replacements: [
      {
        source: { kind: 'ConfigMap', fieldPath: 'data.A' },
        targets: copyTo('spec.template.spec.subdomain', { create: true }),
      },
    ],
  }),
  fixedReplacement: (token) => ({
    replacements: [{ sourceValue: token(), targets: copyTo('spec.template.spec.containers.0.workingDir') }],
  }),
  labels: (token) => ({ labels: [{ pairs: { tier: token() }, includeSelectors: true }] }),
  annotations: (token) => ({ commonAnnotations: { owner: token() } }),
  namespace: (token) => ({ namespace: token() }),
  image: (token) => ({ images: [{ name: 'app', newTag: token() }] }),
};

const layer = fc.record({
  component: fc.boolean(),
  crlf: fc.boolean(),
  features: fc.uniqueArray(fc.constantFrom(...Object.keys(FEATURES)), { minLength: 1, maxLength: 4 }),
});

function filesOf(layers, repeats = false) {
  let count = 0;
  const token = () => (repeats ? 'tok0x' : `tok${count++}x`);
  const script = `${token()}\n${token()}\n`;
  const files = {
    'l0/api.yaml': stringify(
      pod({ image: `app:${token()}`, workingDir: token(), command: [script], env: [{ name: 'A', value: token() }] }),
    ),
    'l0/kustomization.yaml': stringify({
      resources: ['api.yaml'],
      configMapGenerator: [{ name: 'settings', literals: [`A=${token()}`] }],
      generatorOptions: { disableNameSuffixHash: true },
    }),
  };
  for (const [index, { component, crlf, features }] of layers.entries()) {
    const dir = `l${index + 1}${component ? '/part' : ''}`;
    const write = (path, content) => {
      files[path] = (typeof content === 'string' ? content : stringify(content)).replaceAll(
        '\n',
        crlf && !path.includes('/f') ? '\r\n' : '\n',
      );
    };
    const file = (content) => {
      write(`${dir}/f${count}`, content);
      return `f${count++}`;
    };
    const entries = {};
    for (const [field, value] of features.flatMap((name) => Object.entries(FEATURES[name](token, file)))) {
      entries[field] = Array.isArray(value) ? [...(entries[field] ?? []), ...value] : value;
    }
    const resources = [`../l${index}`];
    write(
      `l${index + 1}/kustomization.yaml`,
      component ? { resources, components: ['part'] } : { resources, ...entries },
    );
    if (component)
      write(`${dir}/kustomization.yaml`, {
        apiVersion: 'kustomize.config.k8s.io/v1alpha1',
        kind: 'Component',
        ...entries,
      });
  }
  return files;
}

test('after one source value is changed, each output line that changes has that line as its origin', () => {
  fc.assert(
    fc.property(fc.array(layer, { maxLength: 4 }), fc.nat(), (layers, choice) => {
      const files = filesOf(layers);
      const dir = `l${layers.length}`;
      const before = run({ tool: 'kustomize', files, dir });
      expect(before.stderr).not.toContain('Error');
      const printed = before.stdout.match(TOKEN);
      const token = printed[choice % printed.length];
      const file = Object.keys(files).find((path) => files[path].includes(token));
      const line = files[file].split('\n').findIndex((text) => text.includes(token)) + 1;

      const after = run({ tool: 'kustomize', files: { ...files, [file]: files[file].replace(token, 'changed') }, dir });
      const oldLines = before.stdout.split('\n');
      const changed = after.stdout.split('\n').flatMap((text, index) => (text === oldLines[index] ? [] : index));
      const origins = after.origins();
      expect(oldLines.filter((_, index) => origins[index] === null)).toEqual(['---']);
      expect(changed).not.toEqual([]);
      expect(changed.map((index) => origins[index])).toEqual(changed.map(() => ({ file, line })));
    }),
    { seed: 5, numRuns: 200 },
  );
});

/** Changes each line that is given as the origin of a token, and expects the output lines that name it to change. */
function expectOriginsToDecide(input) {
  const before = run(input);
  const lines = before.stdout.split('\n');
  const origins = before.origins();
  const credited = lines.flatMap((text, index) => (text.includes('tok0x') ? { index, ...origins[index] } : []));
  expect(credited).not.toEqual([]);
  for (const { index, file, line } of credited) {
    const source = input.files[file].split('\n');
    const edited = source.with(line - 1, source[line - 1].replaceAll('tok0x', 'tok0y')).join('\n');
    const after = run({ ...input, files: { ...input.files, [file]: edited } });
    expect(after.stdout, `${lines[index]} from ${file}:${line}`).not.toBe(before.stdout);
  }
}

test('where every layer restates one value, changing the line that gets the credit changes the output', () => {
  fc.assert(
    fc.property(fc.array(layer, { minLength: 1, maxLength: 3 }), (layers) => {
      expectOriginsToDecide({ tool: 'kustomize', files: filesOf(layers, true), dir: `l${layers.length}` });
    }),
    { seed: 6, numRuns: 60 },
  );
}, 60_000);

test.each(['merge', 'strategic'])('a value that a kubectl %s patch restates is credited to the patch', (type) => {
  const text = stringify({ ...merge(() => 'tok0x'), metadata: { name: 'api', labels: { tier: 'tok0x' } } });
  expectOriginsToDecide({ tool: 'kubectl', type, files: { 'resource.yaml': text, 'patch.yaml': text } });
});

test('there is one origin for each line of every recorded output', () => {
  for (const fixture of fixtureFiles().flatMap(readFixtures)) {
    const result = runCase(createEngine(), fixture);
    expect(result.origins().length, fixture.name).toBe(result.stdout.split('\n').length - 1);
  }
});
