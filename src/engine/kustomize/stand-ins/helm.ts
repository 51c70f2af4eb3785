import { withAnnotation } from '../../resource/metadata.ts';
import { shellQuote } from '../../shell-quote.ts';
import { jsonText } from '../../yaml/json-form.ts';
import { NOWHERE } from '../../yaml/node.ts';
import { zeroOf } from '../decoding/decode.ts';
import { encode } from '../decoding/encode.ts';
import { type Decoded, embedded, struct } from '../decoding/shape.ts';
import type { Loader } from '../files/loader.ts';
import { joinPath } from '../files/paths.ts';
import { isRemoteFile } from '../files/remote.ts';
import { commandOf, pathArgument, standInResources } from '../files/stand-in.ts';
import { HELM_CHART_FIELDS, HELM_GLOBALS_FIELDS, type Kustomization } from '../kustomization/fields.ts';
import type { BuiltinGenerator } from '../plugin.ts';

const CHART = struct('builtins.HelmChartInflationGeneratorPlugin', {
  ...embedded('HelmGlobals', HELM_GLOBALS_FIELDS),
  ...embedded('HelmChart', HELM_CHART_FIELDS),
});

type Chart = Decoded<typeof CHART>;

export const HELM_CHART: BuiltinGenerator<Chart> = {
  kind: 'HelmChartInflationGenerator',
  shape: CHART,
  fromKustomization(kustomization, inheritedNamespace) {
    const { helmGlobals, helmCharts, helmChartInflationGenerator: old } = kustomization;
    const chartHome = helmGlobals?.chartHome ?? old.findLast((chart) => chart.chartHome)?.chartHome ?? '';
    const configHome = helmGlobals?.configHome ?? old.findLast((chart) => chart.helmHome)?.helmHome ?? '';
    return [...helmCharts, ...old.map(modernChart)].map((chart) => {
      const namespace = chart.namespace || kustomization.namespace || inheritedNamespace;
      return { ...chart, chartHome, configHome, namespace };
    });
  },
  configure(chart, loader) {
    const { name, version, node: at } = chart;
    const values = valueFilesOf(chart).map((path) => loader.probe(path));
    const inputs = [
      jsonText(encode(CHART, chart)),
      ...values.map((file) => (typeof file === 'object' ? file.source.text : '')),
    ];
    const wanted = {
      need: 'helm-chart',
      at,
      name,
      label: `helm-${name}-${version}`,
      inputs,
      command: templateCommand(chart, loader),
    } as const;
    // The mark tells `namespace` that the chart has placed its resources itself.
    const resources = standInResources(wanted, loader).map((node) =>
      withAnnotation(node, HELM_GENERATED, 'true', NOWHERE),
    );
    return { action: 'stand-in', title: `stand-in for chart ${name}`, at, generate: () => resources };
  },
};

const HELM_GENERATED = 'internal.config.kubernetes.io/helm-generated';

function modernChart(old: Kustomization['helmChartInflationGenerator'][number]): Chart {
  return {
    ...zeroOf(CHART, old.node),
    node: old.node,
    name: old.chartName,
    version: old.chartVersion,
    repo: old.chartRepoUrl,
    valuesFile: old.values,
    valuesInline: old.valuesLocal,
    valuesMerge: old.valuesMerge,
    releaseName: old.releaseName,
  };
}

function valueFilesOf({ valuesFile, additionalValuesFiles }: Chart): string[] {
  return [...(valuesFile ? [valuesFile] : []), ...additionalValuesFiles.map(({ text }) => text)];
}

function option(name: string, value: string | boolean): string[] {
  if (!value) return [];
  return [value === true ? `--${name}` : `--${name}=${value}`];
}

function templateCommand(chart: Chart, loader: Loader): string {
  const { name, repo, valuesInline, valuesFile, valuesMerge } = chart;
  const local = (path: string): string =>
    isRemoteFile(path) ? path : pathArgument(loader.tree.resolve(loader.dir, path));
  const oci = repo.startsWith('oci://');
  const location = !repo
    ? local(joinPath(chart.chartHome || 'charts', name))
    : oci
      ? `${repo.replace(/\/$/, '')}/${name}`
      : name;
  const source = repo ? [...option('repo', oci ? '' : repo), ...option('version', chart.version)] : [];

  // Of several files of values the last wins, and `-` is the inline ones.
  const inline = valuesInline?.keys.length ? jsonText(valuesInline) : '';
  const own = valuesFile ? [commandOf('-f', local(valuesFile))] : [];
  const defaults = `-f <(${commandOf('helm', 'show', 'values', ...source, '--', location)})`;
  const values = !inline
    ? own
    : valuesMerge === 'replace'
      ? ['-f -']
      : valuesMerge === 'merge'
        ? ['-f -', own[0] ?? defaults]
        : [...own, '-f -'];

  const options = [
    ...source,
    ...option('generate-name', !chart.releaseName),
    ...option('namespace', chart.namespace),
    ...option('name-template', chart.nameTemplate),
    ...chart.apiVersions.flatMap(({ text }) => option('api-versions', text)),
    ...option('kube-version', chart.kubeVersion),
    ...option('include-crds', chart.includeCRDs),
    ...option('skip-tests', chart.skipTests),
    ...option('no-hooks', chart.skipHooks),
    ...option('devel', chart.devel),
  ];
  const more = chart.additionalValuesFiles.map(({ text }) => commandOf('-f', local(text)));
  // After `--`, no name from a shared link can pass for an option.
  const names = commandOf('--', ...(chart.releaseName ? [chart.releaseName] : []), location);
  const template = [commandOf('helm', 'template', ...options), ...values, ...more, names].join(' ');
  return inline ? `printf %s ${shellQuote(inline)} | ${template}` : template;
}
