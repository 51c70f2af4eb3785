import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { createEngine } from '../index.ts';
import { pointerTo } from '../patch/pointer.ts';
import { failedStep } from '../trace/steps.ts';
import { patchCommand } from './command.ts';
import { createPatcher } from './patch.ts';
import { KUBECTL } from './stage.ts';

const POD = `apiVersion: v1
kind: Pod
metadata: {name: p, finalizers: [a]}
spec:
  containers:
  - {name: one}
  - {name: two, args: [x]}
`;

const run = (type, patch, resource = POD) => createPatcher()(KUBECTL.inputOf({ resource, type, patch }));

function listsOf({ trace }) {
  const [{ lists }] = trace.root.children[1].changes;
  return Object.fromEntries(lists.map(({ path, outcome }) => [pointerTo(path), outcome.why ?? outcome.keys]));
}

test('a strategic merge records each list, at its place in the resource before the patch', () => {
  const patch = `metadata: {finalizers: [b], $setElementOrder/finalizers: [b]}
spec: {containers: [{name: one, $patch: delete}, {name: two, args: [z]}], extra: {list: []}}`;
  expect(listsOf(run('strategic', patch))).toEqual({
    '/metadata/finalizers': [],
    '/spec/containers': ['name'],
    '/spec/containers/1/args': 'no-merge-key',
    '/spec/extra/list': 'unknown-field',
  });
});

test.each([
  ['strategic', 'spec: {containers: [{$patch: replace}]}', 'directive'],
  ['strategic', 'spec: {$patch: replace, containers: []}', 'directive'],
  ['merge', 'spec: {containers: []}', 'merge-patch'],
])('%s %s records why the list was replaced', (type, patch, why) => {
  expect(listsOf(run(type, patch))).toEqual({ '/spec/containers': why });
});

test('each printed line leads to the file that set it', () => {
  const resource = 'kind: A\n---\nkind: B\nsize: 1\n';
  const origins = createEngine().patch({ resource, type: 'merge', patch: 'size: 1' }).origins();
  expect(origins.map(({ file, line }) => `${file}:${line}`)).toEqual([
    'resource.yaml:1',
    'patch.yaml:1',
    'resource.yaml:3',
    'patch.yaml:1',
  ]);
});

test.each([
  ['load', 'kind: [', '{}'],
  ['load', '', '{}'],
  ['patch', POD, 'a: ['],
  ['patch', POD, 'spec: {containers: [{}]}'],
])('a failure marks the %s step', (action, resource, patch) => {
  expect(failedStep(run('strategic', patch, resource).trace).step.action).toBe(action);
});

test('editing the patch does not read the resources again', () => {
  const patcher = createPatcher();
  const loaded = (patch) =>
    patcher(KUBECTL.inputOf({ resource: POD, type: 'merge', patch })).trace.root.children[0].changes[0].after;
  expect(loaded('a: 1')).toBe(loaded('a: 2'));
});

test('stops at the limit on resources', () => {
  const { trace } = run('merge', '{}', `{"apiVersion": "v1", "kind": "AList", "items": [${'{},'.repeat(50_000)}{}]}`);
  expect(trace.stop.failure).toMatchObject({ kind: 'limit-exceeded', limit: 'resources' });
});

test('no prefix of either text throws', () => {
  const patch = '{"spec": {"$setElementOrder/containers": [{"name": "two"}], "containers": [{"name": "two"}]}}';
  for (const type of ['json', 'merge', 'strategic']) {
    for (let end = 0; end < POD.length; end++) {
      for (const { exit, stderr } of [run(type, patch.slice(0, end)), run(type, patch, POD.slice(0, end))]) {
        expect(stderr === '').toBe(exit === 0);
      }
    }
  }
});

describe('the command to copy', () => {
  test('hands the patch to kubectl as text', () => {
    const patch = `a: "it's $(echo run) \`echo run\` $HOME \\n"\nb: |\n  end\n`;
    const script = `kubectl() { shift 9; printf %s "$1"; }\n${patchCommand({ type: 'merge', patch })}`;
    expect(execFileSync('sh', ['-c', script], { encoding: 'utf8' })).toBe(patch);
  });

  test.each(['', 'a: \u001b[201~', 'a:\tb'])('names the file for %j, which cannot be pasted', (patch) => {
    expect(patchCommand({ type: 'json', patch })).toMatch(/--patch-file patch\.yaml$/);
  });
});
