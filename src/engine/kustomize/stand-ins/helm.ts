import { attempt, fail, Stop, within } from '../../failure.ts';
import { withAnnotation } from '../../resource/metadata.ts';
import { jsonText } from '../../yaml/json-form.ts';
import { type MapNode, NOWHERE, type Scalar } from '../../yaml/node.ts';
import { encode } from '../decoding/encode.ts';
import { spanOf } from '../decoding/shape.ts';
import type { Loader } from '../files/loader.ts';
import { isRemoteFile } from '../files/remote.ts';
import { type StandInRequest, standInPath, standInResources } from '../files/stand-in.ts';
import type { BuiltinGenerator } from '../plugin.ts';
import { baseValuesOf, CHART, type Chart, chartHomeOf, chartsOf, defaultValuesOf } from './helm-chart.ts';
import { helmCommand } from './helm-command.ts';

const HELM_GENERATED = 'internal.config.kubernetes.io/helm-generated';
const VALUES_MERGES = ['', 'merge', 'override', 'replace'];

export const HELM_CHART: BuiltinGenerator<Chart> = {
  kind: 'HelmChartInflationGenerator',
  shape: CHART,
  fromKustomization: chartsOf,
  configure(chart, loader) {
    const { name, node: at, additionalValuesFiles } = chart;
    const wanted = standInFor(chart, loader);
    const standIn = standInPath(wanted, loader);
    const hasStandIn = typeof loader.tree.entry(standIn) === 'object';

    /** A values file may be absent from the workspace if the stand-in exists, or if the file is part of the chart. */
    function checkValuesFile(file: Scalar): void {
      if (isRemoteFile(file.text)) return;
      const { tree, dir } = loader;
      const inChart = tree.contains(tree.resolve(dir, chartHomeOf(chart)), tree.resolve(dir, file.text));
      if (loader.probe(file.text) === 'missing' && (hasStandIn || inChart)) loader.checkRestriction(file);
      else loader.read(file);
    }

    if (name === '') fail({ kind: 'helm-chart-invalid', at, problem: 'no-name' });
    for (const file of additionalValuesFiles)
      within('could not load additionalValuesFile', () => checkValuesFile(file));
    if (!VALUES_MERGES.includes(chart.valuesMerge))
      fail({ kind: 'helm-chart-invalid', at: spanOf(chart, 'valuesMerge'), problem: 'values-merge' });
    // kustomize passes these to helm unchecked, so `--post-renderer=…` in a shared link would run a program.
    for (const field of ['name', 'releaseName'] as const) {
      if (chart[field].startsWith('-'))
        fail({ kind: 'helm-chart-invalid', at: spanOf(chart, field), problem: 'name-is-option' });
    }

    const baseValues = baseValuesOf(chart);
    // kustomize reads this file when it runs the generator, not when it configures it. So the error is raised later.
    const refusal = attempt(() => baseValues && checkValuesFile(baseValues));
    const resources = refusal instanceof Stop ? [] : standInResources(wanted, loader).map(markedAsRendered);
    const valuesFiles = [defaultValuesOf(chart), ...valuesFilesOf(chart)]
      .filter((file) => !isRemoteFile(file))
      .map((file) => loader.tree.resolve(loader.dir, file));
    return {
      action: 'stand-in',
      title: `stand-in for chart ${name}`,
      at,
      chart: { standIn, valuesFiles },
      generate() {
        if (refusal instanceof Stop) throw refusal;
        return resources;
      },
    };
  },
};

/** This annotation makes the `namespace` transformer skip the resource, since Helm has already set its namespace. */
function markedAsRendered(node: MapNode): MapNode {
  return withAnnotation(node, HELM_GENERATED, 'true', NOWHERE);
}

function valuesFilesOf({ valuesFile, additionalValuesFiles }: Chart): string[] {
  return [...(valuesFile ? [valuesFile] : []), ...additionalValuesFiles.map(({ text }) => text)];
}

function standInFor(chart: Chart, loader: Loader): StandInRequest {
  const { name, version, node: at } = chart;
  const values = valuesFilesOf(chart).map((path) => loader.probe(path));
  return {
    need: 'helm-chart',
    at,
    name,
    label: `helm-${name}-${version}`,
    // Keep these stable: saved workspaces and links hold stand-ins whose file names are a digest of them.
    inputs: [
      jsonText(encode(CHART, chart)),
      ...values.map((file) => (typeof file === 'object' ? file.source.text : '')),
    ],
    command: helmCommand(chart, loader),
  };
}
