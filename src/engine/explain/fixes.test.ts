import { describe, expect, it } from 'vitest';
import { createRunner } from '../runner.ts';
import { deployment, documents, oneLayer, problem, project, rethrow, yamlOf } from '../testing/explained.ts';
import { explain } from './explain.ts';
import { checkedFixes } from './fixes.ts';
import { findingsOf } from './run-rules.ts';

describe('checking candidates', () => {
  const patch = (...operations) =>
    yamlOf({ resources: ['app.yaml'], patches: [{ target: { kind: 'Deployment' }, patch: yamlOf(operations) }] });
  const ARGS = '/spec/template/spec/containers/0/args';
  const append = { op: 'add', path: `${ARGS}/-`, value: 'b' };
  const input = project({
    'kustomization.yaml': patch(append),
    'app.yaml': documents(deployment('api'), deployment('web', { args: ['a'] })),
  });

  function offered(candidates, onDefect = rethrow) {
    const rerun = createRunner();
    const run = rerun(input);
    const [finding] = findingsOf(run, rerun, rethrow);
    return checkedFixes({ ...finding, candidates }, run, rerun, onDefect).map(({ title }) => title);
  }
  const rewriting = (title, text) => ({ title, changes: { 'kustomization.yaml': text } });

  it('keeps only those that mend the problem and damage nothing', () => {
    const harmless = patch({ op: 'add', path: '/spec/replicas', value: 2 });
    expect(
      offered(() => [
        { title: 'no change', changes: {} },
        rewriting('the same text', patch(append)),
        rewriting('a comment', `# hm\n${patch(append)}`),
        rewriting('broken YAML', 'resources: ['),
        rewriting('another failure on its own line', patch({ op: 'remove', path: '/spec/nothing' })),
        rewriting("erases the other target's list", patch({ op: 'add', path: ARGS, value: [] }, append)),
        rewriting('good', harmless),
        rewriting('good again', harmless),
      ]),
    ).toEqual(['good']);
  });

  it('loses only the candidate that throws, and tells of it', () => {
    const defects = [];
    const good = rewriting('good', 'resources: [app.yaml]\n');
    const throwing = { ...rewriting('bad', 'resources: []\n'), accepts: () => rethrow(new Error('bug')) };
    expect(
      offered(
        () => [throwing, good],
        (error) => defects.push(error.message),
      ),
    ).toEqual(['good']);
    expect(defects).toEqual(['bug']);
  });
});

it('still reports a failure when its rule throws', () => {
  const rerun = createRunner();
  const input = oneLayer('a:\n\xa0\xa0b: c\n', {});
  const broken = () => rethrow(new Error('bug'));
  expect(explain(rerun(input), broken)[0]).toMatchObject({
    code: 'unexplained',
    file: 'app.yaml',
    toolMessage: expect.stringContaining('Error'),
  });
  expect(() => explain(rerun(input), broken, rethrow)).toThrow('bug');
});

it('says which targets a merge patch works on', () => {
  const patch = yamlOf({
    kind: 'Deployment',
    metadata: { name: 'any' },
    spec: { template: { spec: { nodeSelector: { a: 'b' } } } },
  });
  const input = oneLayer(documents(deployment('api', {}, { nodeSelector: ['x'] }), deployment('web')), {
    patches: [{ target: { kind: 'Deployment' }, patch }],
  });
  expect(problem(input, 'node-type-mismatch').notes).toContain('The patch works on Deployment "web".');
});
