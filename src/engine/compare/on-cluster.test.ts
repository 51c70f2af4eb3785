import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { createEngine } from '../index.ts';
import { compareResults } from './compare-results.ts';
import { mechanismsOf } from './mechanisms.ts';
import { searchReference } from './reference.ts';
import { runPatch, runPatches, wasRun } from './run-patches.ts';
import { translate } from './translate.ts';
import { whatIf } from './what-if.ts';

const engine = createEngine();
const inputOf = (resource, patches, more = {}) => ({ tool: 'kubectl', server: true, resource, patches, ...more });
const object = (apiVersion, kind) => (rest) =>
  `---\n{apiVersion: ${apiVersion}, kind: ${kind}, metadata: {name: x}, ${rest}}`;
const [pod, service, secret] = ['Pod', 'Service', 'Secret'].map((kind) => object('v1', kind));
const deployment = object('apps/v1', 'Deployment');
const withPods = (spec) => deployment(`spec: {template: {spec: ${spec}}}`);
const WEB =
  deployment(`spec: {replicas: 1, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {
  nodeSelector: {disk: ssd}, containers: [{name: app, image: "app:1", args: [a], resources: {limits: {cpu: "1"}}}]}}}`);
const APP = '/spec/template/spec/containers/0';

function verdict(resource, way, patch, more) {
  const { kind, detail } = whatIf(engine, inputOf(resource, { [way]: patch }, more))[0].verdicts[way];
  return `${kind} ${detail}`.trim();
}

describe('the verdict', () => {
  test('a Pod takes no new envFrom, though --local gives it one', () => {
    const resource = pod('spec: {containers: [{name: app, image: app}]}');
    const patch = '[{op: add, path: /spec/containers/0/envFrom, value: [configMapRef: {name: a}]}]';
    expect(verdict(resource, 'json', patch)).toMatch(/^fails/);
    expect(verdict(resource, 'json', patch, { server: false })).toBe('works');
  });

  test('a fault of the resource is not the fault of the patch', () => {
    const sketch = withPods('{containers: [{name: app, image: app}]}');
    expect(verdict(sketch, 'merge', 'spec: {replicas: 2}')).toMatch(
      /^invalid-resource The patch adds no fault.*spec.selector/,
    );
    expect(verdict(sketch, 'merge', 'spec: {replicas: -2}')).toMatch(/^fails/);
    expect(verdict(deployment('spec: {replicas: many}'), 'merge', 'spec: {paused: true}')).toMatch(/^invalid-resource/);
  });

  test('a kind whose rules are not known is not said to work', () => {
    const broker = object('example.com/v1', 'Broker')('spec: {size: 1}');
    expect(verdict(broker, 'merge', 'spec: {size: 2}')).toMatch(
      /^unchecked Patchlab did not check the rules for a Broker/,
    );
  });

  test.each([
    ['an unknown field', 'merge', 'spec: {paused: true, replica: 2}', '`replica`'],
    ['the status', 'merge', 'spec: {paused: true}\nstatus: {replicas: 2}', '`replicas` in `status`'],
    [
      'null, which it stores as an empty string,',
      'json',
      '[{op: add, path: /spec/template/spec/nodeSelector/disk, value: null}]',
      '`disk` in `nodeSelector`',
    ],
    ['a default that comes back', 'merge', 'spec: {paused: true, replicas: null}', '`replicas`'],
  ])('%s is a change that the server loses', (_, way, patch, place) => {
    expect(verdict(WEB, way, patch)).toBe(`loses-change The server does not keep its change to ${place}.`);
  });

  test.each([
    [
      'a respelled quantity',
      WEB,
      'strategic',
      withPods('{containers: [{name: app, resources: {limits: {cpu: 2000m}}}]}'),
    ],
    [
      'the same quantity',
      WEB,
      'strategic',
      withPods('{containers: [{name: app, image: b, resources: {limits: {cpu: 1000m}}}]}'),
    ],
    ['an empty value', WEB, 'merge', 'spec: {replicas: 2, paused: false}'],
    ['a default that goes', WEB, 'strategic', 'spec: {strategy: {$retainKeys: [type], type: Recreate}}'],
    ['stringData', secret('stringData: {a: b}'), 'merge', 'stringData: {a: c, d: e}'],
  ])('%s is no loss', (_, resource, way, patch) => {
    expect(verdict(resource, way, patch)).toBe('works');
  });

  test('what was written as stringData can be lost as data', () => {
    expect(verdict(secret('stringData: {a: b}'), 'json', '[{op: add, path: /data, value: {c: ZA==}}]')).toMatch(
      /^loses-data/,
    );
  });

  test('no variant is a resource that a cluster refuses', () => {
    const rows = whatIf(engine, inputOf(WEB, { json: `[{op: replace, path: ${APP}/image, value: b}]` }));
    expect(rows.map(({ title }) => title)).toEqual(['As written', '`containers` has an extra item first']);
    expect(rows[1].resource).not.toContain('imagePullPolicy');
  });
});

describe('server-side apply', () => {
  const NEW_ARGS = withPods('{containers: [{name: app, args: [b]}]}');
  const mechanisms = (apply) =>
    mechanismsOf(runPatch(engine, inputOf(WEB, { apply }, { force: true }), 'apply').effect).map(({ text }) => text);

  test('conflicts over a field that has an owner, and forced replaces an atomic list', () => {
    expect(verdict(WEB, 'apply', NEW_ARGS)).toBe('conflicts `kubectl-create` owns `args` of `app`.');
    expect(verdict(WEB, 'apply', NEW_ARGS, { force: true })).toBe('loses-data Drops `a` from `args`.');
    expect(mechanisms(NEW_ARGS)).toEqual([
      'merges `containers` by `name`',
      'replaces all of `args`, because it is atomic, and so owned as a whole',
      'takes `args` of `app` from `kubectl-create`',
    ]);
  });

  test('replaces an atomic map', () => {
    const apply = withPods('{nodeSelector: {zone: a}}');
    expect(verdict(WEB, 'apply', apply, { force: true })).toBe('loses-data Drops `disk` from `nodeSelector`.');
    expect(mechanisms(apply)[0]).toContain('replaces all of `nodeSelector`, because it is atomic');
  });

  test('keeps TCP beside UDP, and a strategic merge that does not is no model for it', () => {
    const apply = service('spec: {ports: [{name: udp, port: 53, protocol: UDP}]}');
    const input = inputOf(service('spec: {ports: [{name: tcp, port: 53}]}'), { apply, strategic: apply });
    const { verdicts } = whatIf(engine, input)[0];
    expect(verdicts.apply.kind).toBe('works');
    expect(verdicts.strategic.kind).not.toBe('works');
  });

  test('does not vouch for a strategic merge that hits the same wrong port', () => {
    const resource = service('spec: {ports: [{name: tcp, port: 53}, {name: udp, port: 53, protocol: UDP}]}');
    const apply = service('spec: {ports: [{name: new, port: 53}]}');
    const patches = { json: '[{op: replace, path: /spec/ports/1/name, value: new}]', strategic: apply, apply };
    const { verdicts } = whatIf(engine, inputOf(resource, patches, { force: true }))[0];
    expect([verdicts.strategic.kind, verdicts.apply.kind]).toEqual(['wrong-item', 'wrong-item']);
  });

  test('is not run without a cluster, or where it would create another object', () => {
    expect(runPatch(engine, inputOf(WEB, { apply: NEW_ARGS }, { server: false }), 'apply').skipped).toBe(
      'needs-cluster',
    );
    for (const apply of [NEW_ARGS.replace('name: x', 'name: other'), `${NEW_ARGS}\n${secret('data: {}')}`])
      expect(runPatch(engine, inputOf(WEB, { apply }), 'apply').skipped).toBe('other-object');
  });

  test('the reference has its keys and its atomic maps', () => {
    expect(searchReference('Service ports')[0].apply.text).toBe('merges by `port` and `protocol`');
    expect(searchReference('nodeSelector')[0].apply.text).toBe('replaced (atomic)');
  });
});

describe('deriving', () => {
  const derived = (json, more) =>
    Object.fromEntries(translate(engine, inputOf(WEB, { json }, more), 'json').map((one) => [one.type, one]));

  test.each([
    '[{op: add, path: /spec/template/spec/containers/0, value: {name: first, image: a, ports: [containerPort: 80]}}]',
    '[{op: add, path: /spec/template/spec/nodeSelector/zone, value: a}]',
    '[{op: replace, path: /spec/strategy/rollingUpdate/maxSurge, value: 2}]',
    `[{op: add, path: ${APP}/args/-, value: b}]`,
  ])('all four agree on %s, and none repeats a default', (json) => {
    const others = Object.values(derived(json, { force: true }));
    const patches = { json, ...Object.fromEntries(others.map(({ type, patch }) => [type, patch])) };
    const { summary } = compareResults(runPatches(engine, inputOf(WEB, patches, { force: true })).filter(wasRun));
    expect(summary).toBe('All four give the same result on this resource.');
    expect(others.flatMap(({ caveat }) => caveat ?? [])).toEqual([]);
    expect(others.map(({ patch }) => patch).join()).not.toContain('terminationMessagePath');
  });

  test('an apply names only what changes, and says when it must be forced', () => {
    const { patch, caveat } = derived(`[{op: replace, path: ${APP}/image, value: "app:2"}]`).apply;
    expect(parse(patch)).toEqual(parse(withPods('{containers: [{name: app, image: "app:2"}]}')));
    expect(caveat).toBe('The apply has to be forced, since `kubectl-create` owns `image` of `app`.');
  });

  test('an apply cannot remove what another manager owns', () => {
    expect(derived(`[{op: remove, path: ${APP}/args}]`).apply.caveat).toContain(
      'it removes only what it has applied itself',
    );
  });
});
