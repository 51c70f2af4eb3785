import { describe, expect, it } from 'vitest';
import { KUBECTL } from '../../../kubectl/stage.ts';
import { codesOf, deployment, oneLayer, problem, project } from '../../../testing/explained.ts';

const map = (name, rest = 'data:\n  a: one\n') =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n${rest}`;
const building = (fields, files = {}) =>
  project({ 'kustomization.yaml': `resources:\n- app.yaml\n${fields}`, 'app.yaml': map('first'), ...files });
const jsonPatch = (text) => building('patches:\n- path: p.yaml\n  target: {kind: ConfigMap}\n', { 'p.yaml': text });
const add = (key) => `op: add\n  path: /data/${key}\n  value: x\n`;

describe('a repeated key', () => {
  it('in a kustomization is joined, with its comments', () => {
    const input = building('namespace: shop\nresources:\n# the second\n- more.yaml\n', { 'more.yaml': map('second') });
    const { fix, resources } = problem(input, 'duplicate-key').fixed();
    expect(resources).toHaveLength(2);
    expect(fix.changes['kustomization.yaml']).toBe(
      'resources:\n- app.yaml\n# the second\n- more.yaml\nnamespace: shop\n',
    );
  });

  it('in another case names the spelling that wins', () => {
    const found = problem(building('nameprefix: a-\nnamePrefix: b-\n'), 'duplicate-key');
    expect(found.message).toMatch(/the second is ignored/);
    expect(found.fixed().stdout).toContain('name: a-first');
  });

  it('is not seen in labels that differ in case, or in a merge key that is overridden', () => {
    expect(codesOf(building('labels:\n- &one\n  pairs: {app: a, App: b}\n- <<: *one\n  pairs: {c: d}\n'))).toEqual([]);
  });

  it('in a strategic merge patch loses the second', () => {
    const patch = map('first', 'data:\n  b: two\ndata:\n  c: three\n');
    const found = problem(building('patches:\n- path: p.yaml\n', { 'p.yaml': patch }), 'duplicate-key');
    expect(found.message).toMatch(/the second, with 1 entry, is ignored/);
    expect(found.fixed().resources[0]).toHaveProperty('data', { a: 'one', b: 'two', c: 'three' });
  });

  it('in an inline JSON patch is a missing dash', () => {
    const text = `- ${add('b')}  ${add('c')}  ${add('d')}`.replace(/^(?=.)/gm, '    ');
    const found = problem(building(`patches:\n- target: {kind: ConfigMap}\n  patch: |\n${text}`), 'duplicate-key');
    expect(found.message).toMatch(/This operation has no dash/);
    expect(found.fixed().resources[0]).toHaveProperty('data', { a: 'one', b: 'x', c: 'x', d: 'x' });
  });

  it('is told once where it makes the build fail, and also where it causes another failure', () => {
    const copied = map('first', 'extra:\n  b: two\n  b: three\n');
    expect(
      codesOf(building('patches:\n- path: p.yaml\n', { 'p.yaml': copied })).filter((code) => code === 'duplicate-key'),
    ).toHaveLength(1);
    const nested = `- op: add\n  path: /extra\n  value: {}\n  op: add\n  path: /extra/b\n  value: x\n`;
    expect(problem(jsonPatch(nested), 'duplicate-key').fixed().exit).toBe(0);
  });

  it('in a JSON patch for kubectl is joined too', () => {
    const input = KUBECTL.inputOf({
      resource: map('first'),
      type: 'merge' as const,
      patch: '{"data": {"b": "x"}, "data": {"c": "y"}}',
    });
    expect(problem(input, 'duplicate-key').fixed().resources[0]).toHaveProperty('data', { a: 'one', b: 'x', c: 'y' });
  });
});

describe('text that is never read', () => {
  const json = (name) => JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } });
  const utf16 = (text) => new Uint8Array(Buffer.from(`\ufeff${text}`, 'utf16le'));

  it.each([
    ['three dots', `${map('first')}...\n${map('second')}`, /`...` ends/],
    ['a second JSON object', `${json('first')}\n${json('second')}\n`, /closing bracket/],
    ['UTF-16', utf16(`${map('first')}---\n${map('second')}`), /UTF-16/],
  ])('after %s is brought back', (_, content, message) => {
    const found = problem(
      { tool: 'kustomize', files: { 'kustomization.yaml': 'resources: [app.yaml]', 'app.yaml': content } },
      'text-ignored',
    );
    expect(found.message).toMatch(message);
    expect(found.fixed().resources).toHaveLength(2);
  });

  it('is found in the second document of a kustomization or a JSON patch', () => {
    expect(problem(building('---\nnamespace: shop\n'), 'text-ignored').fixed().stdout).toContain('namespace: shop');
    expect(problem(jsonPatch(`- ${add('b')}---\n- ${add('c')}`), 'text-ignored').fixed().stdout).toContain('c: x');
  });

  it('is found to the left of the first line', () => {
    const input = building('', { 'kustomization.yaml': '  resources:\n  - app.yaml\nnamespace: shop\n' });
    expect(problem(input, 'text-ignored').fixed().stdout).toContain('namespace: shop');
  });

  it('does not include markers, comments and CRLF separators', () => {
    const app = `---\n${map('first')}...\n--- # next\n${map('second')}---\n# end\n`.replaceAll('\n', '\r\n');
    expect(codesOf(building('---\n# nothing\n', { 'app.yaml': app }))).toEqual([]);
  });
});

describe('pasted characters', () => {
  it.each([
    ['data:\n  a: “1”\n', { a: '1' }],
    ['data:\n\u00a0\u00a0a: one\n', { a: 'one' }],
    ['data:\n  a\u200b: one\n', { a: 'one' }],
    ['data:\n  a: –verbose\n', { a: '--verbose' }],
  ])('in %j are replaced', (rest, data) => {
    const input = building('', { 'app.yaml': map('first', rest) });
    expect(problem(input, 'pasted-character').fixed().resources[0]).toHaveProperty('data', data);
  });

  it('are ordinary in prose and inside quotes', () => {
    const app = `\ufeff${map('first', 'data:\n  a: It’s “fine” – 10\u00a0km\n  b: "“quoted”"\n')}`;
    expect(codesOf(building('', { 'app.yaml': app }))).toEqual([]);
  });
});

it('of a repeated key that is empty once, the one with the value stays', () => {
  const patch = 'apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: api}\nspec:\nspec:\n  replicas: 3\n';
  const input = oneLayer(deployment('api'), { patches: [{ patch }] });
  expect(problem(input, 'duplicate-key').fixed().resources[0].spec.replicas).toBe(3);
});
