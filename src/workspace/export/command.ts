import { contentIn, dirName, PATCH_FILE, RESOURCE_FILE } from '../../engine/exports/files.ts';
import { shellQuote } from '../../engine/exports/support.ts';
import type { Trace } from '../../engine/exports/trace.ts';
import { failedLayers, failedStep, stepsOf } from '../../engine/exports/trace.ts';
import { clusterCommands } from './cluster-commands.ts';
import { deployCommand } from './deploy-command.ts';
import { pathWord } from './path-word.ts';

const HELM = './helm-stand-in';

/** The shell commands that repeat a run with the real tool, given its files in the current folder. */
export function commandFor(trace: Trace): string {
  const { input } = trace;
  if (input.tool === 'cluster' || (input.tool === 'kubectl' && input.server)) return clusterCommands(trace);
  if (input.tool === 'kubectl') {
    return `kubectl patch --local -f ${RESOURCE_FILE} --type ${input.type} --patch-file ${PATCH_FILE} -o yaml`;
  }
  if (input.tool === 'gitops') return deployCommand(trace, input);
  const { dir = '.', loadRestrictor, reorder, enableManagedbyLabel } = input;
  const helm = helmSetUp(trace);
  const flags = [
    helm.length > 0 && `--enable-helm --helm-command ${HELM}`,
    loadRestrictor && `--load-restrictor ${loadRestrictor}`,
    reorder && `--reorder ${reorder}`,
    enableManagedbyLabel && '--enable-managedby-label',
  ];
  return [...helm, ['kustomize build', pathWord(dir), ...flags.filter(Boolean)].join(' ')].join('\n');
}

/**
 * A workspace has a chart's stand-in but not the chart. These commands give kustomize a fake helm that prints one
 * stand-in for each call, and create the values files that kustomize requires.
 */
function helmSetUp(trace: Trace): string[] {
  const { input, stop } = trace;
  const has = (path: string): boolean => contentIn(input.files, path) !== undefined;
  const charts = stepsOf(trace).flatMap(({ step }) => (step.chart && has(step.chart.standIn) ? step.chart : []));
  // A build that fails at a chart needs the set-up too, or kustomize would only ask for `--enable-helm`.
  const failsAtChart = failedStep(trace)?.step.chart ?? failedLayers(trace).at(-1)?.kustomization?.helmCharts[0];
  const refusesChart =
    stop?.failure.kind === 'helm-chart-invalid' || (failsAtChart && stop?.failure.kind !== 'needs-stand-in');
  if (charts.length === 0 && !refusesChart) return [];
  const placeholders = new Set(
    charts.flatMap(({ valuesFiles }) => valuesFiles).filter((path) => !has(path) && !path.startsWith('../')),
  );
  const program = [
    '#!/bin/sh',
    'case $1 in version) echo v3.0.0; exit;; pull) exit;; esac',
    'echo >> "$0.calls"',
    'case $(($(wc -l < "$0.calls"))) in',
    ...charts.map(({ standIn }, index) => `${index + 1}) cat ${pathWord(standIn)};;`),
    'esac',
  ];
  return [
    '# In place of helm and the charts: a program that prints the saved output of each chart.',
    ...[...placeholders].map(
      (path) => `mkdir -p ${pathWord(dirName(path))}; [ -e ${pathWord(path)} ] || echo '{}' > ${pathWord(path)}`,
    ),
    `printf '%s\\n' ${program.map(shellQuote).join(' \\\n  ')} > ${HELM}`,
    `chmod +x ${HELM}; rm -f ${HELM}.calls`,
  ];
}
