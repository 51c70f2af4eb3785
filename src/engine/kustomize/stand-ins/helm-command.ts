// The command for a chart's stand-in. The real kustomize builds that one entry, so it finds or pulls the chart, merges
// the values and calls helm exactly as in the full build.
import { shellQuote } from '../../shell-quote.ts';
import { jsonText } from '../../yaml/json-form.ts';
import { stringNode } from '../../yaml/node.ts';
import { encode } from '../decoding/encode.ts';
import { struct } from '../decoding/shape.ts';
import type { Loader } from '../files/loader.ts';
import { isWithin, joinPath, relativePath } from '../files/paths.ts';
import { isRemoteFile } from '../files/remote.ts';
import { COMPLETE_OUTPUT, commandOf } from '../files/stand-in.ts';
import { HELM_CHART_FIELDS } from '../kustomization/fields.ts';
import { type Chart, chartHomeOf, DEFAULT_CHART_HOME } from './helm-chart.ts';
import { inScratchFolder, scratchPath, writeScratchFile } from './scratch.ts';

const ENTRY = struct('types.HelmChart', HELM_CHART_FIELDS);

/**
 * A script that kustomize runs instead of helm, to save what `helm template` prints. kustomize's own output cannot be
 * used: it has lost quotes, empty values and local configs, all of which later patches and replacements can see.
 */
const RECORDING_HELM = '#!/bin/sh\n[ "$1" != template ] || exec > "$0.out"\nexec helm "$@"\n';

export function helmCommand(chart: Chart, loader: Loader): string {
  const { tree, dir } = loader;
  const home = tree.resolve(dir, chartHomeOf(chart));
  const links = [`{ [ ! -d ${fromWorkingFolder(home)} ] || ${link(home, DEFAULT_CHART_HOME)}; }`];

  /** A file under the chart home is not linked by itself, since it may not exist until the chart is pulled. */
  function linked(reference: string): string {
    if (reference === '' || isRemoteFile(reference)) return reference;
    const path = tree.resolve(dir, reference);
    const [file, folder] = [tree.absolute(path), tree.absolute(home)];
    if (isWithin(file, folder)) return joinPath(DEFAULT_CHART_HOME, relativePath(folder, file));
    const name = `values-${links.length}.yaml`;
    links.push(link(path, name));
    return name;
  }

  const entry = encode(ENTRY, {
    ...chart,
    valuesFile: linked(chart.valuesFile),
    additionalValuesFiles: chart.additionalValuesFiles.map((file) => stringNode(linked(file.text), file)),
  });
  const globals = chart.configHome ? `,"helmGlobals":${JSON.stringify({ configHome: chart.configHome })}` : '';
  const helm = scratchPath('helm');
  return inScratchFolder([
    ...links,
    writeScratchFile('kustomization.yaml', `{"helmCharts":[${jsonText(entry)}]${globals}}`),
    writeScratchFile('helm', RECORDING_HELM),
    `chmod +x ${helm}`,
    // The links lead out of the scratch folder. Patchlab has already applied the build's own load restriction.
    `kustomize build "$scratch" --enable-helm --helm-command ${helm} --load-restrictor LoadRestrictionsNone`,
    commandOf('echo', COMPLETE_OUTPUT),
    `cat ${scratchPath('helm.out')}`,
  ]);
}

function link(path: string, name: string): string {
  return `ln -s ${fromWorkingFolder(path)} ${scratchPath(name)}`;
}

function fromWorkingFolder(path: string): string {
  return `"$PWD"/${shellQuote(path)}`;
}
