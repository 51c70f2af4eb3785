import { describe, expect, test } from 'vitest';
import { createEngine } from '../index.ts';
import { compareResults } from './compare-results.ts';
import { runPatches, wasRun } from './run-patches.ts';
import { translate } from './translate.ts';
import { whatIf } from './what-if.ts';

const engine = createEngine();
const pod = (spec, metadata = '') =>
  `---\napiVersion: v1\nkind: Pod\nmetadata: {name: p, ${metadata}}\nspec: ${spec}\n`;
const inputOf = (resource, patches, tool = 'kubectl') => ({
  tool,
  resource,
  patches: { json: '', merge: '', strategic: '', ...patches },
});
const compared = (...args) => compareResults(runPatches(engine, inputOf(...args)).filter(wasRun));

/** One patch's column of the grid. */
function column(type, ...args) {
  const rows = whatIf(engine, inputOf(...args));
  return Object.fromEntries(rows.map(({ title, verdicts: { [type]: v } }) => [title, `${v.kind} ${v.detail}`.trim()]));
}

const ARGS = pod('{containers: [{name: app, args: [a, b]}]}');
const APPEND = '- {op: add, path: /spec/containers/0/args/-, value: c}';
const SET_ARGS = (args) => `kind: Pod\nmetadata: {name: p}\nspec: {containers: [{name: app, args: ${args}}]}`;

describe('how the results differ', () => {
  test('names what each patch did to a place, and the mechanism behind it', () => {
    const { summary, places } = compared(ARGS, {
      json: APPEND,
      merge: SET_ARGS('[a, b, c]'),
      strategic: SET_ARGS('[b, c]'),
    });
    expect(summary).toBe(
      'The JSON patch and the merge patch give the same result on this resource. The strategic merge patch differs.',
    );
    expect(places).toEqual([
      {
        name: '`a` in `args`',
        outcomes: [
          { type: 'json', text: 'keeps it: it appends to `args`.' },
          {
            type: 'merge',
            text: 'keeps it only by repeating it: it replaces all of `containers`, because a merge patch never looks inside a list.',
          },
          { type: 'strategic', text: 'drops it: it replaces all of `args`, because it has no merge key.' },
        ],
      },
    ]);
  });

  test('reports an order that differs', () => {
    const json = '- {op: add, path: /spec/containers/-, value: {name: new}}';
    const [place] = compared(ARGS, { json, strategic: 'spec: {containers: [name: new]}' }).places;
    expect(place.name).toBe('The order of `containers`');
    expect(place.outcomes[1].text).toBe(
      'orders them `new` and `app`: it merges `containers` by `name`, and puts `new` first.',
    );
  });

  test('says which patches fail', () => {
    expect(compared(ARGS, { json: '- {op: remove, path: /x}', merge: '{}', strategic: '{}' }).summary).toContain(
      'The JSON patch fails.',
    );
  });
});

describe('a patch is not run', () => {
  test.each([
    ['no-such-type', 'merge', ARGS, { merge: '{}' }],
    ['empty', 'json', ARGS, { json: ' \n' }],
    ['other-type', 'json', ARGS, { json: SET_ARGS('[]') }],
    ['not-one-resource', 'json', ARGS + ARGS.replace('name: p', 'name: q'), { json: APPEND }],
  ])('%s', (skipped, type, resource, patches) => {
    expect(runPatches(engine, inputOf(resource, patches, 'kustomize'))).toContainEqual({ type, skipped });
  });
});

describe('what if', () => {
  test('a position leads a removal astray, and a test makes that a failure', () => {
    const remove = '- {op: remove, path: /spec/containers/0/args/0}';
    expect(column('json', ARGS, { json: remove })['`args` of `app` is reordered']).toBe(
      'wrong-item Removes `b` instead of `a`.',
    );
    const guarded = `- {op: test, path: /spec/containers/0/args/0, value: a}\n${remove}`;
    expect(column('json', ARGS, { json: guarded })['`args` of `app` is reordered']).toMatch(/^fails/);
  });

  test('a replaced list loses an item unless another patch removes it on purpose', () => {
    const strategic = SET_ARGS('[b]');
    expect(column('strategic', ARGS, { strategic })['As written']).toBe('loses-data Drops `a` from `args`.');
    expect(
      column('strategic', ARGS, { strategic, json: '- {op: remove, path: /spec/containers/0/args/0}' }),
    ).toMatchObject({
      'As written': 'works',
      '`args` of `app` has an extra item first': 'loses-data Drops `extra` from `args`.',
      '`args` of `app` is missing': 'adds-extras Brings back `b` in `args`.',
    });
  });

  test.each(['kubectl', 'kustomize'])('in %s, adding a whole map erases one that exists', (tool) => {
    const json = '- {op: add, path: /metadata/annotations, value: {a: b}}';
    expect(column('json', ARGS, { json }, tool)).toEqual({
      'As written': 'works',
      '`annotations` in `metadata` exists already': 'loses-data Drops `extra` from `annotations`.',
    });
  });

  test('adding one key needs its map', () => {
    const json = '- {op: add, path: /metadata/labels/c, value: d}';
    expect(column('json', pod('{}', 'labels: {a: b}'), { json })['`labels` in `metadata` is missing']).toMatch(
      /^fails/,
    );
  });

  test('a patch that needs createParent fails, as it does in the real tools', () => {
    const json = APPEND.replace('value', 'createParent: true, value');
    expect(column('json', ARGS, { json })['`args` of `app` is missing']).toMatch(/^fails It needs `createParent`/);
  });

  test('a replace on a missing list is not called an append', () => {
    const json = '- {op: replace, path: /spec/containers/0/args/0, value: c}';
    expect(column('json', ARGS, { json })['`args` of `app` is missing']).toBe(
      'fails Pod "p" has no `args` list to replace an item of',
    );
  });

  test('says where a strict library would refuse the patch', () => {
    const json = '- {op: replace, path: /spec/hostname, value: h}';
    expect(column('json', ARGS, { json })['As written']).toMatch(
      /^lenient A strict RFC 6902 library refuses `replace` on `\/spec\/hostname`/,
    );
  });

  test('an item that gets another name is the same item, and loses what a patch leaves out', () => {
    const ingress = `---\n{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: i}, spec: {rules: [{host: a, http: {paths: [path: /]}}]}}`;
    const patches = {
      json: '- {op: replace, path: /spec/rules/0/host, value: b}',
      merge: 'spec: {rules: [{host: b, http: {paths: [path: /]}}]}',
      strategic: 'spec: {rules: [host: b]}',
    };
    expect(['json', 'merge', 'strategic'].map((type) => column(type, ingress, patches)['As written'])).toEqual([
      'works',
      'works',
      'loses-data Drops `http` from `host: a`.',
    ]);
  });

  test.each([
    ['/metadata/annotations', '{c: d}', 'Drops `a` from `annotations`.'],
    ['/spec/containers', '[{name: app, image: i}]', 'Drops `args` from `app`.'],
  ])('replacing all of %s loses what was there', (path, value, detail) => {
    const resource = pod('{containers: [{name: app, args: [a]}]}', 'annotations: {a: b}');
    const json = `- {op: replace, path: ${path}, value: ${value}}`;
    expect(column('json', resource, { json })['As written']).toBe(`loses-data ${detail}`);
  });

  test('a change that kustomize discards is a lost change', () => {
    const resource = pod('{containers: [{name: app, ports: [{containerPort: 80, protocol: TCP}]}]}');
    const strategic = SET_ARGS('[]').replace('args: []', 'ports: [{containerPort: 80, name: web}]');
    expect(column('strategic', resource, { strategic }, 'kustomize')['As written']).toBe(
      'loses-change The result lacks its change to `name` of `web`.',
    );
  });

  test('a merge key that two items share leads a merge to the wrong one, and a deletion to both', () => {
    const ports = '[{name: tcp, port: 53, protocol: TCP}, {name: udp, port: 53, protocol: UDP}]';
    const service = `---\n{apiVersion: v1, kind: Service, metadata: {name: dns}, spec: {ports: ${ports}}}`;
    const json = '- {op: add, path: /spec/ports/1/targetPort, value: 5353}';
    const verdictOn = (item) =>
      column('strategic', service, { json, strategic: `spec: {ports: [${item}]}` })['As written'];
    expect(verdictOn('{port: 53, targetPort: 5353}')).toBe(
      'wrong-item Changes `tcp` instead of `udp`, which has the same `port`.',
    );
    const strategic = 'spec: {ports: [{port: 53, targetPort: 5353}]}';
    expect(column('strategic', service, { json, strategic })['`ports` is reordered']).toMatch(/^works/);
    expect(verdictOn('{port: 53, protocol: UDP, $patch: delete}')).toBe('loses-data Drops `tcp` from `ports`.');
  });

  test('a position is followed among items that have no name', () => {
    const rule = (resource) => `{apiGroups: [""], resources: [${resource}], verbs: [get]}`;
    const role = `---\n{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: r}, rules: [${rule('pods')}, ${rule('secrets')}]}`;
    expect(column('json', role, { json: '- {op: add, path: /rules/0/verbs/-, value: list}' })).toMatchObject({
      'As written': 'works',
      '`rules` is reordered': 'wrong-item Changes `apiGroups: [""] (2)` instead of `apiGroups: [""]`.',
      '`rules` has an extra item first': 'wrong-item Changes `apiGroups: ["extra"]` instead of `apiGroups: [""]`.',
    });
  });

  test('an extra item differs in its merge key, not only in its name', () => {
    const mounts = (items) => `{containers: [{name: app, volumeMounts: [${items}]}], volumes: [name: a, name: b]}`;
    const strategic = 'spec: {containers: [{name: app, volumeMounts: [{name: b, mountPath: /b}]}]}';
    const verdicts = column('strategic', pod(mounts('{name: a, mountPath: /a}')), { strategic });
    expect(new Set(Object.values(verdicts))).toEqual(new Set(['works']));
  });
});

describe('translate', () => {
  test.each([
    ['kubectl', 'json', APPEND],
    ['kubectl', 'merge', 'spec: {containers: [name: other], hostname: h}'],
    ['kubectl', 'strategic', 'spec: {containers: [{name: app, env: [{name: A, value: "1"}]}, name: new]}'],
    ['kustomize', 'json', '- {op: add, path: /spec/containers/-, value: {name: new}}'],
  ])('in %s, patches derived from the %s one agree with it', (tool, from, patch) => {
    const derived = translate(engine, inputOf(ARGS, { [from]: patch }, tool), from);
    expect(derived.flatMap(({ caveat }) => caveat ?? [])).toEqual([]);
    const patches = { [from]: patch, ...Object.fromEntries(derived.map(({ type, patch }) => [type, patch])) };
    expect(compared(ARGS, patches, tool)).toMatchObject({
      summary: expect.stringMatching(/same result on this resource\.$/),
      places: [],
    });
  });

  test('says what a type cannot express', () => {
    const [merge] = translate(
      engine,
      inputOf(ARGS, { json: '- {op: add, path: /spec/hostname, value: null}' }),
      'json',
    );
    expect(merge.caveat).toBe(
      'A merge patch cannot do the same to `hostname`, because `null` deletes a key, so it cannot be written as a value.',
    );
  });

  test('derives nothing from a patch that fails', () => {
    expect(translate(engine, inputOf(ARGS, { json: '- {op: remove, path: /x}' }), 'json')).toEqual([]);
  });
});

describe('without a JSON patch to show what is meant', () => {
  test('a merge that has a new merge key is said to add an item', () => {
    const mounting = (path) => `{containers: [{name: app, volumeMounts: [{name: data, mountPath: ${path}}]}]}`;
    const verdicts = column('strategic', pod(mounting('/old')), { strategic: `spec: ${mounting('/new')}` });
    expect(verdicts['As written']).toMatch(/^works Adds .* to `volumeMounts`, and keeps the items that were there/);
  });

  test('the other fields of an item say which of two with one merge key it is for', () => {
    const service = `apiVersion: v1
kind: Service
metadata: {name: dns}
spec: {ports: [{name: tcp, port: 53, protocol: TCP}, {name: udp, port: 53, protocol: UDP}]}`;
    const verdictFor = (protocol) =>
      column('strategic', service, {
        strategic: `spec: {ports: [{port: 53, protocol: ${protocol}, targetPort: 5353}]}`,
      });
    expect(verdictFor('UDP')['As written']).toMatch(/^wrong-item Changes `tcp` instead of `udp`/);
    expect(verdictFor('TCP')['As written']).toBe('works');
  });
});
