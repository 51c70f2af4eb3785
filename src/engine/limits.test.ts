// The limits that hold across the engine. Each test lowers its limit, so that passing it takes no time.

import { afterEach, describe, expect, test } from 'vitest';
import { KUBECTL } from './kubectl/stage.ts';
import { LIMITS } from './limits.ts';
import { deployment, isNoSketchNote, project, run } from './testing/explained.ts';
import { stepsOf } from './trace/steps.ts';
import { getIn, itemsOf } from './yaml/node.ts';

const REAL = { ...LIMITS };
afterEach(() => Object.assign(LIMITS, REAL));

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const configMap = (name, rest = '') => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n${rest}`;
const configMaps = (count, rest) => times(count, (index) => configMap(`c${index}`, rest)).join('---\n');
const building = (text, kustomization = {}, files = {}) =>
  project({ 'kustomization.yaml': { resources: ['a.yaml'], ...kustomization }, 'a.yaml': text, ...files });
const patching = (patch, type = 'json', resource = configMap('c', 'list: []\n')) =>
  KUBECTL.inputOf({ resource, type, patch });
const appends = (count) => JSON.stringify(times(count, (value) => ({ op: 'add', path: '/list/-', value })));

/** About 35 kB once expanded. */
const ALIASES = `a0: &a0 [x]\n${times(8, (level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}]\n`).join('')}`;

/** Each level holds the one before twice, under two prefixes. */
function doubled(levels, first, files = {}) {
  const tree = { '0/kustomization.yaml': first, ...files };
  for (let level = 1; level <= levels; level++) {
    tree[`${level}/kustomization.yaml`] = { resources: ['a', 'b'] };
    for (const side of 'ab')
      tree[`${level}/${side}/kustomization.yaml`] = { resources: [`../../${level - 1}`], namePrefix: side };
  }
  return project(tree, `${levels}`);
}

/** The input builds as it is, and stops with the limit lowered. */
function stoppedBy(limit, lowered, input) {
  expect(run(input).exit).toBe(0);
  LIMITS[limit] = lowered;
  const result = run(input);
  expect(result.trace.stop?.failure).toMatchObject({ kind: 'limit-exceeded', limit });
  return result;
}

const loaded = ({ trace }) => stepsOf(trace).flatMap(({ step }) => step.changes.filter(({ before }) => !before)).length;

describe('too many values', () => {
  test('are counted as they are read, so the mark is where the limit is passed', () => {
    const result = stoppedBy('values', 100, building(configMap('c', `list:\n${'- 1\n'.repeat(200)}`)));
    expect(result.explain()).toMatchObject([{ message: expect.stringContaining('100 values'), line: 95 }]);
  });

  test.each([
    ['empty items', building(configMap('c', `list:\n${'-\n'.repeat(200)}`))],
    ['many documents', building(configMaps(20))],
    [
      'an env file',
      building(
        '',
        { configMapGenerator: [{ name: 'c', envs: ['e'] }] },
        { e: times(60, (key) => `k${key}=\n`).join('') },
      ),
    ],
    ['JSON', patching('{}', 'merge', JSON.stringify({ ...deployment('api'), list: times(200, () => 1) }))],
  ])('in %s', (_, input) => {
    stoppedBy('values', 100, input);
  });
});

test('too many documents, even empty ones', () => {
  stoppedBy('documents', 10, building(configMap('c', '---\n\n'.repeat(20))));
});

test('too many lines, even in one value', () => {
  stoppedBy('lines', 100, building(configMap('c', `text: |+\n  a${'\n'.repeat(200)}`)));
});

test('too many resources in one file stop the reading', () => {
  expect(loaded(stoppedBy('resources', 5, building(configMaps(10))))).toBe(0);
});

test('too many resources in a List', () => {
  const items = times(10, (index) => deployment(`d${index}`));
  stoppedBy('resources', 5, building({ apiVersion: 'v1', kind: 'List', items }));
});

describe('too many bytes', () => {
  test('in a file that is not YAML', () => {
    const configMapGenerator = [{ name: 'c', files: ['text'] }];
    stoppedBy('fileBytes', 1000, project({ 'kustomization.yaml': { configMapGenerator }, text: 'x'.repeat(1001) }));
  });

  test('in aliases, over several documents that are never printed', () => {
    const patch = configMaps(10, `$patch: delete\n${ALIASES}`);
    stoppedBy('totalBytes', 100_000, building(configMaps(10), { patches: [{ patch }] }));
  });

  test('in aliases, stop the loading of a base that is included again and again', () => {
    const input = doubled(4, { resources: ['a.yaml'] }, { '0/a.yaml': configMap('c', ALIASES) });
    expect(loaded(stoppedBy('totalBytes', 100_000, input))).toBeLessThan(8);
  });

  test('in generated resources, stop the generators', () => {
    const configMapGenerator = times(20, (index) => ({ name: `c${index}`, files: ['text'] }));
    const input = project({ 'kustomization.yaml': { configMapGenerator }, text: 'x'.repeat(10_000) });
    expect(loaded(stoppedBy('totalBytes', 50_000, input))).toBeLessThan(6);
  });

  test('in one file under many keys, stop the reading', () => {
    const secretGenerator = [{ name: 's', files: times(20, (index) => `k${index}=text`) }];
    const input = project({ 'kustomization.yaml': { secretGenerator }, text: 'x'.repeat(10_000) });
    expect(stoppedBy('totalBytes', 50_000, input).trace.stop.failure.at.text).toBe('text');
  });

  test('in what kustomize prints', () => {
    const commonAnnotations = { text: 'x'.repeat(10_000) };
    const result = stoppedBy('totalBytes', 50_000, building(configMaps(10), { commonAnnotations }));
    // At the fifth resource, without printing the rest.
    expect(result.explain()).toMatchObject([{ file: 'a.yaml', line: 21 }]);
  });

  test('in what kustomize prints, where a character takes several', () => {
    const commonAnnotations = { text: '語'.repeat(3000) };
    stoppedBy('totalBytes', 50_000, building(configMaps(10), { commonAnnotations }));
  });

  test('in what kubectl prints', () => {
    stoppedBy('totalBytes', 50_000, patching(`text: ${'x'.repeat(10_000)}`, 'merge', configMaps(10)));
  });
});

describe('a record of steps that is too large', () => {
  test('from many steps over many resources', () => {
    const labels = times(30, (index) => ({ pairs: { a: `v${index}` } }));
    stoppedBy('traceBytes', 500_000, building(configMaps(30), { labels }));
  });

  test('from many copies of one wide map', () => {
    const fieldPaths = times(100, (index) => `data.k${index}`);
    const data = `data:\n${times(2000, (index) => `  k${index}: v\n`).join('')}`;
    const replacements = [{ source: { name: 'c' }, targets: [{ select: { name: 'c' }, fieldPaths }] }];
    stoppedBy('traceBytes', 500_000, building(configMap('c', data), { replacements }));
  });

  test('from one step that gives many resources a wide map', () => {
    const commonAnnotations = Object.fromEntries(times(1000, (index) => [`k${index}`, 'v']));
    stoppedBy('traceBytes', 300_000, building(configMaps(30), { commonAnnotations }));
  });

  test('from one JSON patch', () => {
    stoppedBy('traceBytes', 500_000, patching(appends(1000)));
  });

  test('from a JSON patch with many targets', () => {
    const patches = [{ target: { kind: 'ConfigMap' }, patch: appends(50) }];
    stoppedBy('traceBytes', 500_000, building(configMaps(30, 'list: []\n'), { patches }));
  });

  test('from copies that double a value in many targets', () => {
    const patch = JSON.stringify(times(10, () => ({ op: 'copy', from: '/list', path: '/list/-' })));
    const patches = [{ target: { kind: 'ConfigMap' }, patch }];
    stoppedBy('traceBytes', 250_000, building(configMaps(10, 'list: [a, b]\n'), { patches }));
  });

  test('is not what a long JSON patch makes, though every version can be read', () => {
    LIMITS.traceBytes = 8_000_000;
    const { exit, trace } = run(patching(appends(2000)));
    expect(exit).toBe(0);
    const runs = stepsOf(trace)[1].step.changes[0].operations;
    const lengths = (index) =>
      [runs[index].before, runs[index].after].map((node) => itemsOf(getIn(node, ['list'])).length);
    for (const index of [0, 1999, 700, 701, 1234, 1233]) expect(lengths(index)).toEqual([index, index + 1]);
  });
});

describe('layers that double', () => {
  test.each([
    ['50,000 included kustomizations', doubled(30, { configMapGenerator: [{ name: 'c' }] })],
    ['50,000 resources', doubled(9, { resources: ['a.yaml'] }, { '0/a.yaml': configMaps(200) })],
  ])('are seen to pass %s long before they do', (limit, input) => {
    const result = run(input);
    expect(result.explain()).toMatchObject([{ code: 'limit-exceeded', message: expect.stringContaining(limit) }]);
    expect(loaded(result)).toBeLessThan(5000);
  });

  test('give the real error where kustomize fails first', () => {
    const input = doubled(30, { configMapGenerator: [{ name: 'c' }] });
    input.files['1/b/kustomization.yaml'] = input.files['1/a/kustomization.yaml'];
    expect(run(input).stderr).toContain('may not add resource with an already registered id');
  });
});

describe('explanations', () => {
  test('past a limit tell of nothing else', () => {
    const input = building(configMaps(3), { commonLabels: { a: 'b' } });
    expect(run(input).explain()).not.toEqual([]);
    expect(stoppedBy('resources', 2, input).explain()).toMatchObject([{ code: 'limit-exceeded', fixes: [] }]);
  });

  test('list 25 problems of a kind, and count the rest', () => {
    const unknown = Object.fromEntries(times(40, (index) => [`field${index}`, 1]));
    const diagnostics = run(building(deployment('api', unknown)))
      .explain()
      .filter(isNoSketchNote);
    expect(diagnostics).toHaveLength(25);
    expect(diagnostics.at(-1).notes).toContain('Not listed: 15 more of this kind.');
  });

  // Without their guards these take hours, or run out of stack.
  test.each([
    ['pointer', patching(JSON.stringify([{ op: 'remove', path: '/a'.repeat(50_000) }])), 'json-'],
    ['path', building('', { resources: ['a/'.repeat(300_000)] }), 'file-not-found'],
  ])('get through an endless %s', (_, input, code) => {
    expect(run(input).explain()[0].code).toContain(code);
  });
});
