// Helm stand-ins against the real kustomize and helm, on local charts only. `npm run test:real` runs these.
import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { createEngine } from '../src/engine/index.ts';
import { toReport } from '../src/workspace/export/report.ts';
import { toScript } from '../src/workspace/export/script.ts';
import { prepareShare } from '../src/workspace/share/share.ts';
import { folderWith } from '../src/workspace/testing/disk.ts';
import { DEFAULTS } from '../src/workspace/workspace.ts';

const TEMPLATE = `{{- if not .Values.hidden }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Chart.Name }}
  namespace: {{ .Release.Namespace }}
data:
  values: {{ toJson .Values | quote }}
  release: {{ .Release.Name }}
  quoted: "word"
  empty:
{{- end }}
`;

const chartIn = (folder, name = 'web') => ({
  [`${folder}/${name}/Chart.yaml`]: `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n`,
  [`${folder}/${name}/values.yaml`]: 'unset: null\nsize: 1\nnested: {a: 1, b: 2}\n',
  [`${folder}/${name}/values-prod.yaml`]: 'size: 9\n',
  [`${folder}/${name}/templates/map.yaml`]: TEMPLATE,
});
const CHARTS = {
  ...chartIn('app/charts'),
  ...chartIn('app/charts', 'db'),
  ...chartIn('app/charts/web-1.0.0'),
  ...chartIn('shared'),
};
const VALUES = { 'app/v.yaml': 'answer: no\nsize: 2\n', 'app/more.yaml': 'size: 3\n', 'v.yaml': 'size: 4\n' };
const entry = (fields, rest = '') => `helmCharts: [{name: web, ${fields}}]\n${rest}`;

const shell = (script, cwd) => spawnSync('bash', ['-c', script], { cwd, encoding: 'utf8' });

/** Builds with the real tools, and in a workspace that lacks the charts and gets each stand-in from its command. */
function bothWays(kustomization, loadRestrictor = 'LoadRestrictionsRootOnly') {
  const files = { ...VALUES, 'app/kustomization.yaml': kustomization };
  const root = folderWith({ ...files, ...CHARTS });
  const real = shell(`kustomize build app --enable-helm --load-restrictor ${loadRestrictor}`, root);
  for (;;) {
    const ours = createEngine().build({ files: { ...files }, dir: 'app', root, loadRestrictor });
    const standIn = ours.explain()[0]?.standIn;
    if (!standIn || standIn.file in files) return { real, ours, files };
    const { status, stdout, stderr } = shell(standIn.command, root);
    expect([status, stderr]).toEqual([0, '']);
    files[standIn.file] = stdout;
  }
}

const TWO_CHARTS =
  'namespace: shop\nhelmCharts: [{name: web, valuesFile: v.yaml}, {name: db, valuesInline: {size: 5}}]\n';

test.each([
  ["null in the chart's defaults", entry('valuesInline: {size: 2}')],
  ['null in valuesInline', entry('valuesInline: {nested: {a: null}, size: null}')],
  ['`no` in a values file beside inline values', entry('valuesFile: v.yaml, valuesInline: {size: 5}')],
  ['valuesMerge: merge', entry('valuesInline: {size: 5, new: "it\'s \\\\ \\n é"}, valuesMerge: merge')],
  [
    'valuesMerge: replace, which reads no file',
    entry('valuesFile: ../v.yaml, valuesInline: {a: 5}, valuesMerge: replace'),
  ],
  ['more values files', entry('valuesFile: charts/web/values-prod.yaml, additionalValuesFiles: [v.yaml, more.yaml]')],
  // The chart is there already, so nothing reads `repo`.
  ['a vendored chart', entry('repo: unused, version: 1.0.0, releaseName: main')],
  ['a chart that renders nothing', entry('valuesInline: {hidden: true}')],
  ['two charts in a namespace', TWO_CHARTS],
  [
    'a patch that meets quotes and an empty value',
    entry('', 'patches: [{patch: "{apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {quoted: 2}}"}]'),
  ],
  ['the old field', 'helmChartInflationGenerator: [{chartName: web, values: v.yaml, valuesLocal: {a: 1}}]'],
  [
    'a plugin config',
    'generators: ["{apiVersion: builtin, kind: HelmChartInflationGenerator, metadata: {name: g}, name: web}"]',
  ],
  [
    'files outside the folder',
    entry('valuesFile: ../v.yaml', 'helmGlobals: {chartHome: ../shared}'),
    'LoadRestrictionsNone',
  ],
])('a stand-in gives the real output for %s', (_, kustomization, loadRestrictor) => {
  const { real, ours } = bothWays(kustomization, loadRestrictor);
  expect([real.status, ours.exit, ours.stdout]).toEqual([0, 0, real.stdout]);
});

test.each([
  entry('valuesFile: ../v.yaml'),
  entry('valuesFile: gone.yaml'),
  entry('valuesMerge: nope'),
  entry('additionalValuesFiles: [../v.yaml]'),
  entry('additionalValuesFiles: [gone.yaml]'),
  entry('', 'helmGlobals: {chartHome: ../shared}'),
  'helmCharts: [{version: 1.0.0}]',
])("%s is refused with kustomize's message", (kustomization) => {
  const { real, ours } = bothWays(kustomization);
  expect([real.status, ours.exit, ours.stderr]).toEqual([1, 1, real.stderr]);
});

describe.each([TWO_CHARTS, entry('repo: unused, version: 1.0.0'), entry('valuesMerge: nope')])(
  'exported, %j',
  (kustomization) => {
    const expectSame = (printed, real) =>
      expect([printed.status, printed.stdout, printed.stderr]).toEqual([real.status, real.stdout, real.stderr]);

    test('reproduces as a script, without the charts', () => {
      const { real, files } = bothWays(kustomization);
      const folder = folderWith();
      expectSame(
        shell(`export TMPDIR=${folder}\n${toScript(createEngine(), { ...DEFAULTS, files, dir: 'app' })}`, folder),
        real,
      );
    });

    test("reproduces from a report's files and command", () => {
      const { real, files } = bothWays(kustomization);
      const engine = createEngine();
      const shared = prepareShare(engine, { ...DEFAULTS, files, dir: 'app' }, { imported: [] });
      const [, command] = /### Command\n\n```sh\n(.*?)\n```/s.exec(toReport(engine, shared, 'https://example.com/'));
      expectSame(shell(command, folderWith(shared.workspace.files)), real);
    });
  },
);
