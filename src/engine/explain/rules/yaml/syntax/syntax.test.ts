import { expect, it } from 'vitest';
import { KUBECTL } from '../../../../kubectl/stage.ts';
import { problem, project, run } from '../../../../testing/explained.ts';

const POD = `apiVersion: v1
kind: Pod
metadata:
  name: web
  labels:
    app: "web"
spec:
  containers:
  - name: web
    image: nginx
    args: ["a", "b"]
  - name: sidecar
    image: envoy
`;

const build = (text) => ({
  tool: 'kustomize',
  files: { 'kustomization.yaml': 'resources:\n- pod.yaml\n', 'pod.yaml': text },
});

it.each([
  ['a tab', '    image: nginx', '\timage: nginx', 10, /tab/],
  ['a key indented too far', '    image: nginx', '     image: nginx', 10, /line up/],
  ['a key indented too little', '    image: nginx', '   image: nginx', 10, /line up/],
  ['an item without its dash', '  - name: web', '    name: web', 12, /line up/],
  ['no space after a colon', '    image: nginx', '    image:nginx', 10, /colon/],
  ['an open quote', '"web"', '"web', 6, /quote/],
  ['an open bracket', '"b"]', '"b"', 11, /bracket/],
  ['a missing comma', '"a",', '"a"', 11, /comma/],
  ['non-breaking spaces', '  name: web', '\xa0\xa0name: web', 4, /non-breaking/],
  ['a long dash', '  - name: sidecar', '  – name: sidecar', 12, /long dash/],
  ['an indented first line', 'apiVersion', ' apiVersion', 1, /first line/],
  ['a code fence', 'apiVersion', '```yaml\napiVersion', 1, /fence/],
])('%s is named at its line, and the fix gives back the file', (_, good, bad, line, message) => {
  for (const ending of ['\n', '\r\n']) {
    const found = problem(build(POD.replace(good, bad).replaceAll('\n', ending)), 'yaml-syntax');
    expect(found).toMatchObject({ file: 'pod.yaml', line, message: expect.stringMatching(message) });
    expect(found.fixes[0].changes['pod.yaml']).toBe(POD.replaceAll('\n', ending));
  }
});

it.each(['echo error: failed', '*.example.com', '{{ .Values.image }}', '@latest'])(
  'the value %s is put in quotes',
  (value) => {
    const [pod] = problem(build(POD.replace('envoy', value)), 'yaml-syntax').fixed().resources;
    expect(pod.spec.containers[1].image).toBe(value);
  },
);

it('names a missing `---`, which shows as a repeated key', () => {
  const found = problem(
    build(POD + POD.replace('name: web', 'name: two') + POD.replace('name: web', 'name: three')),
    'yaml-syntax',
  );
  expect(found.line).toBe(14);
  expect(found.fixed().resources).toHaveLength(3);
});

it('names curly quotes that show as a patch with no match, and only where they are the cause', () => {
  const patched = (pod, name) =>
    project({
      'kustomization.yaml': {
        resources: ['pod.yaml'],
        patches: [{ patch: `apiVersion: v1\nkind: Pod\nmetadata:\n  name: ${name}` }],
      },
      'pod.yaml': pod,
    });
  expect(problem(patched(POD, '“web”'), 'yaml-syntax')).toMatchObject({
    marked: '“',
    message: 'This line has curly quotes',
  });
  expect(run(patched(POD.replace('"web"', '“web”'), 'other')).explain()[0].code).toBe('smp-no-match');
});

it('converts Latin-1 and UTF-16 with their letters intact', () => {
  const text = POD.replace('nginx', 'café');
  expect(problem(build(Buffer.from(text, 'latin1')), 'yaml-syntax').fixes[0].changes).toEqual({ 'pod.yaml': text });
  const files = {
    'kustomization.yaml': 'configMapGenerator:\n- {name: c, envs: [a.env]}',
    'a.env': Buffer.from('\ufeffA=é\n', 'utf16le'),
  };
  expect(problem({ tool: 'kustomize', files }, 'yaml-syntax').fixed().resources[0].data).toEqual({ A: 'é' });
});

it('looks through an unreadable patch to the fault inside it', () => {
  const patch = 'apiVersion: v1\n    kind: Pod\n    metadata:\n      name: web\n       labels: {a: b}\n';
  for (const field of ['patches:\n- patch: |-\n    ', 'patchesStrategicMerge:\n- |-\n    ']) {
    const found = problem(
      project({ 'kustomization.yaml': `resources: [pod.yaml]\n${field}${patch}`, 'pod.yaml': POD }),
      'yaml-syntax',
    );
    expect(found).toMatchObject({ line: 8, marked: 'labels' });
    expect(found.fixed().resources[0].metadata.labels).toEqual({ app: 'web', a: 'b' });
  }
});

it.each([
  ['{"metadata": {"name": "new",}}', /comma/],
  ['{"metadata": {"name": "new"}', /Close/],
  ["{'metadata': {'name': 'new'}}", /double quotes/],
  ['{\\"metadata\\": {\\"name\\": \\"new\\"}}', /backslashes/],
  ['{metadata: {name: new}}', /strict JSON/],
])('the JSON %s is mended', (patch, title) => {
  expect(
    problem(KUBECTL.inputOf({ resource: POD, type: 'merge', patch }), 'yaml-syntax').fixed(title).resources[0].metadata
      .name,
  ).toBe('new');
});

it('joins a repeated map, and starts a new item at a repeated first key', () => {
  const twice = problem(build(POD.replace('spec:', '  labels:\n    tier: a\nspec:')), 'duplicate-key');
  expect(twice).toMatchObject({ line: 7, related: [{ line: 5 }] });
  expect(twice.fixed().resources[0].metadata.labels).toEqual({ app: 'web', tier: 'a' });
  const dashless = build(POD.replace('- name: sidecar', '  name: sidecar'));
  expect(
    run(dashless)
      .explain()
      .filter(({ severity }) => severity === 'error'),
  ).toHaveLength(1);
  expect(problem(dashless, 'duplicate-key').fixes[0].changes['pod.yaml']).toBe(POD);
});

it('quotes all the keys of a map that are not strings', () => {
  const ports = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: tcp}\ndata:\n  80: a\n  443: b\n';
  expect(problem(build(ports), 'yaml-value-invalid').fixed().resources[0].data).toEqual({ 80: 'a', 443: 'b' });
});
