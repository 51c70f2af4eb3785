// One chart's config, and the files that kustomize reads for it
// (kustomize: api/internal/builtins/HelmChartInflationGenerator.go).
import type { Scalar } from '../../yaml/node.ts';
import { stringNode } from '../../yaml/node.ts';
import { zeroOf } from '../decoding/decode.ts';
import { type Decoded, embedded, spanOf, struct } from '../decoding/shape.ts';
import { joinPath } from '../files/paths.ts';
import { HELM_CHART_FIELDS, HELM_GLOBALS_FIELDS, type Kustomization } from '../kustomization/fields.ts';

export const CHART = struct('builtins.HelmChartInflationGeneratorPlugin', {
  ...embedded('HelmGlobals', HELM_GLOBALS_FIELDS),
  ...embedded('HelmChart', HELM_CHART_FIELDS),
});

export type Chart = Decoded<typeof CHART>;

export const DEFAULT_CHART_HOME = 'charts';

export function chartsOf(kustomization: Kustomization, inheritedNamespace: string): Chart[] {
  const { helmGlobals, helmCharts, helmChartInflationGenerator: old } = kustomization;
  const chartHome = helmGlobals?.chartHome ?? old.findLast((chart) => chart.chartHome)?.chartHome ?? '';
  const configHome = helmGlobals?.configHome ?? old.findLast((chart) => chart.helmHome)?.helmHome ?? '';
  return [...helmCharts, ...old.map(modernChart)].map((chart) => {
    const namespace = chart.namespace || kustomization.namespace || inheritedNamespace;
    return { ...chart, chartHome, configHome, namespace };
  });
}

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

export function chartHomeOf({ chartHome }: Chart): string {
  return chartHome || DEFAULT_CHART_HOME;
}

/** The path of the chart's own `values.yaml`, relative to the kustomization. */
export function defaultValuesOf(chart: Chart): string {
  const { name, version, repo } = chart;
  return joinPath(chartHomeOf(chart), version && repo ? `${name}-${version}` : '', name, 'values.yaml');
}

/** The file that `valuesInline` is merged with. Undefined if the inline values replace it. */
export function baseValuesOf(chart: Chart): Scalar | undefined {
  if (chart.valuesMerge === 'replace' && chart.valuesInline?.keys.length) return undefined;
  return stringNode(
    chart.valuesFile || defaultValuesOf(chart),
    spanOf(chart, chart.valuesFile ? 'valuesFile' : 'name'),
  );
}
