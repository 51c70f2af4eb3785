// The stand-in for what a HelmRelease's chart renders.
import { commandOf, type StandInRequest } from '../../kustomize/files/stand-in.ts';
import { idOf } from '../../resource/identity.ts';
import { jsonText } from '../../yaml/json-form.ts';
import { get, getIn, type MapNode, type Node, textOf } from '../../yaml/node.ts';
import type { Repository } from '../repository.ts';

/** Takes JSON form. The name of the stand-in leaves out the post-renderers, so they can be edited freely. */
export function chartStandIn(release: MapNode, repository: Repository): StandInRequest {
  const { name, namespace } = idOf(release);
  const spec = get(release, 'spec');
  const target = textOf(get(spec, 'targetNamespace'));
  const releaseName = textOf(get(spec, 'releaseName')) || (target ? `${target}-${name}` : name);
  const chart = getIn(spec, ['chart', 'spec', 'chart']) ?? getIn(spec, ['chartRef', 'name']);
  const values = get(spec, 'values');
  const { reference, ...location } = locate(spec, textOf(chart), repository);
  const options = Object.entries({ ...location, namespace: target || namespace }).flatMap(([option, value]) =>
    value ? `--${option}=${value}` : [],
  );
  const helm = commandOf('helm', 'template', ...options, '--values=-', '--', releaseName, reference);
  return {
    need: 'helm-release',
    at: chart ?? release,
    name: textOf(chart) || name,
    label: `helm-release-${name}`,
    inputs: [
      releaseName,
      target,
      ...['chart', 'chartRef', 'values', 'valuesFrom'].map((field) => asText(get(spec, field))),
    ],
    command: `${commandOf('printf', '%s', values ? jsonText(values) : '{}')} | ${helm}`,
  };
}

function asText(node: Node | undefined): string {
  return node ? jsonText(node) : '';
}

/** Where the files do not hold the chart's source, `reference` is only its name. */
function locate(
  spec: Node | undefined,
  chart: string,
  repository: Repository,
): { reference: string; repo?: string; version: string } {
  const template = getIn(spec, ['chart', 'spec']);
  const wanted = get(template, 'sourceRef') ?? get(spec, 'chartRef');
  const kind = textOf(get(wanted, 'kind'));
  const sources = ['HelmRepository', 'OCIRepository'].includes(kind) ? repository.resourcesOfKind(kind) : [];
  const source = get(
    sources.find((node) => idOf(node).name === textOf(get(wanted, 'name'))),
    'spec',
  );
  const url = textOf(get(source, 'url'));
  if (!template)
    return {
      reference: url || chart,
      version: textOf(getIn(source, ['ref', 'tag']) ?? getIn(source, ['ref', 'semver'])),
    };
  const version = textOf(get(template, 'version'));
  return url.startsWith('oci://')
    ? { reference: `${url.replace(/\/$/, '')}/${chart}`, version }
    : { reference: chart, repo: url, version };
}
