import { describe, expect, test } from 'vitest';
import { createEngine } from '../engine/index.ts';
import { linkTo, readLink } from '../workspace/link/link.ts';
import { toPayload } from '../workspace/link/payload.ts';
import { resultOf } from '../workspace/run.ts';
import { reveals } from '../workspace/testing/leaks.ts';
import { DEFAULTS } from '../workspace/workspace.ts';
import { checkExerciseAnswer } from './exercise.ts';
import { shareDraft, shareReceived } from './exercise-link.ts';

const engine = createEngine();
const resource = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: m}\ndata: {a: "1"}\n';
const kubectl = (patchType, patch) => ({
  ...DEFAULTS,
  mode: 'kubectl',
  patchType,
  files: { 'resource.yaml': resource, 'patch.yaml': patch },
});
const check = (patch, goal) => checkExerciseAnswer(engine, kubectl('merge', patch), { goal }).shortfalls;

test('a goal counts by what it says, whatever its layout', () => {
  expect(check('{}', `# goal\n${resource}---\n`)).toEqual([]);
});

test('a number is not the string that looks like it', () => {
  expect(check('data: {a: 1}', resource)).toEqual(['`a` in `data` is `1`, and should be `"1"`.']);
});

test('resources are paired by name and namespace', () => {
  expect(check('metadata: {namespace: x}', resource)).toEqual([
    'ConfigMap "m" is not in the output.',
    'ConfigMap "m" in x should not be in the output.',
  ]);
});

test('a failed run does not match an empty goal', () => {
  expect(check('[', '')).toEqual(['kubectl fails. The reason is under Problems.']);
});

test.each(['a: [', 'just words', 'a: 1\na: 2'])('the goal %j is reported as broken', (goal) => {
  expect(check('{}', goal)[0]).toContain('not a list of resources');
});

test('an answer that needs createParent is not solved', () => {
  const answer = kubectl('json', '- {op: add, path: /metadata/labels/a, value: b, createParent: true}');
  expect(checkExerciseAnswer(engine, answer, { goal: resultOf(engine, answer).stdout }).shortfalls).toEqual([
    'The real kubectl ignores `createParent`, and fails. Do without it.',
  ]);
});

describe('an exercise made from a start and a solution', () => {
  const LISTED = 'resources: [map.yaml]\n';
  const PATCHED = `${LISTED}patches:\n- path: answer.yaml\n`;
  const ANSWER = `${resource.replace('"1"', 'two')}# The answer\n`;
  const START = { 'kustomization.yaml': LISTED, 'map.yaml': resource };
  const SOLUTION = { ...START, 'kustomization.yaml': PATCHED, 'answer.yaml': ANSWER };
  const share = (start, solution, task = '') => {
    const [from, to] = [start, solution].map((files) => files && toPayload({ ...DEFAULTS, files }));
    return shareDraft(engine, { task, start: from, solution: to }, { imported: [] });
  };
  const received = (...draft) => readLink(linkTo(share(...draft).workspace, ''));
  const answer = (workspace, files) =>
    checkExerciseAnswer(engine, { ...workspace, files: { ...workspace.files, ...files } }, workspace.exercise)
      .shortfalls;

  test('gives the start, which the solution solves', () => {
    const workspace = received(START, SOLUTION);
    expect(workspace.files).toEqual(START);
    expect(answer(workspace, {})).toEqual(['`a` in `data` is `"1"`, and should be `two`.']);
    expect(answer(workspace, SOLUTION)).toEqual([]);
  });

  test('leaves out a patch of the solution that the start only stopped listing, and notes', () => {
    const start = { ...START, 'answer.yaml': ANSWER, 'notes.md': 'The answer' };
    expect(reveals(linkTo(share(start, SOLUTION).workspace, ''), 'The answer')).toBe(false);
  });

  test('has a file that only the solution reads', () => {
    const start = { ...START, 'more.yaml': resource.replace('name: m', 'name: more') };
    expect(received(start, { ...start, 'kustomization.yaml': 'resources: [map.yaml, more.yaml]\n' }).files).toEqual(
      start,
    );
  });

  test('is not solved by an edit to the base, or by a copy of it', () => {
    const workspace = received(START, SOLUTION);
    expect(answer(workspace, { 'map.yaml': ANSWER })).toEqual([expect.stringContaining('`map.yaml` is the base')]);
    expect(answer(workspace, { 'kustomization.yaml': 'resources: [copy.yaml]', 'copy.yaml': ANSWER })).toEqual([
      expect.stringContaining('no longer reads it'),
    ]);
  });

  test('is not solved while a warning stands', () => {
    const stray = `${PATCHED}- path: answer.yaml\n  target: {name: nobody}\n`;
    expect(answer(received(START, SOLUTION), { ...SOLUTION, 'kustomization.yaml': stray })).toEqual([
      expect.stringContaining('A warning stands'),
    ]);
  });

  test.each([
    ['no solution', START, undefined, 'set the solution'],
    ['no start', undefined, SOLUTION, 'set the start'],
    ['the solution as its start', SOLUTION, SOLUTION, 'solve the exercise already'],
    ['a solution that fails', START, { ...START, 'kustomization.yaml': PATCHED }, 'would not pass'],
  ])('has no link with %s', (_, start, solution, reason) => {
    expect(share(start, solution)).toEqual({ notReady: expect.stringContaining(reason) });
  });

  test('can be solved with a secretGenerator, whose values are masked in the start too', () => {
    const start = { ...START, 'pw.dat': 'tiger\n' };
    const generator = (pin) => `${LISTED}secretGenerator:\n- name: db\n  files: [pw.dat]\n  literals: [user=${pin}]\n`;
    const workspace = received(start, { ...start, 'kustomization.yaml': generator('lily') }, 'Add user=lily');
    expect(['tiger', 'lily'].filter((value) => reveals(linkTo(workspace, ''), value))).toEqual([]);
    const [, told] = workspace.exercise.task.split('=');
    expect(answer(workspace, { 'kustomization.yaml': generator(told) })).toEqual([]);
  });

  test('can be passed on, masked, unless it is solved', () => {
    const start = { ...START, 'map.yaml': `# password: tiger42\n${resource}` };
    const [from, to] = [start, { ...SOLUTION, ...start, 'kustomization.yaml': PATCHED }].map((files) =>
      toPayload({ ...DEFAULTS, files }),
    );
    const given = shareDraft(
      engine,
      { task: '', start: from, solution: to },
      { imported: [], unmasked: 'all' },
    ).workspace;
    const { workspace } = shareReceived(engine, given, { imported: [] });
    const solving = { 'kustomization.yaml': PATCHED, 'answer.yaml': ANSWER };
    expect([reveals(linkTo(workspace, ''), 'tiger42'), answer(workspace, solving)]).toEqual([false, []]);
    expect(shareReceived(engine, { ...given, files: { ...given.files, ...solving } }, { imported: [] })).toHaveProperty(
      'notReady',
    );
  });

  test('is in no link while it is a draft', () => {
    const draft = { task: '', solution: toPayload({ ...DEFAULTS, files: SOLUTION }) };
    expect(reveals(linkTo({ ...DEFAULTS, files: START, draft }, ''), 'The answer')).toBe(false);
  });
});
