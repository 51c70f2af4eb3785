// An entry that only the real tool can build: a remote base, a Helm chart or a plugin.

import type { StandInNeed } from '../../../kustomize/failures.ts';
import { building, type Entry } from '../../entry.ts';
import { failures } from '../../finding.ts';
import { code } from '../../shared/wording.ts';

export const CHART = 'helmCharts:\n- name: cache\n  releaseName: shop\n';

export const NEEDS_STAND_IN: Entry = {
  code: 'needs-stand-in',
  title: 'An entry needs a network or another program',
  explanation:
    'Patchlab fetches nothing and runs no Helm or plugin. Run the command that it shows, and paste the output in. The real kustomize needs `--enable-helm` for a chart, and `--enable-alpha-plugins` for a plugin.',
  messages: {
    kustomize: ['must specify --enable-helm', 'external plugins disabled', 'unable to load external plugin'],
  },
  example: () => building(CHART),
};

const NEEDS: Record<StandInNeed, { what: string; cannot: string }> = {
  'remote-base': { what: 'The remote base', cannot: 'fetch a repository' },
  'remote-file': { what: 'The remote file', cannot: 'fetch a file' },
  'remote-component': { what: 'The remote component', cannot: 'fetch a repository' },
  'helm-chart': { what: 'The Helm chart', cannot: 'run Helm' },
  'external-plugin': { what: 'The plugin', cannot: 'run another program' },
  'helm-release': { what: 'The Helm chart', cannot: 'run Helm' },
  'argocd-helm': { what: 'The Helm source', cannot: 'run Helm' },
  'argocd-jsonnet': { what: 'The Jsonnet file', cannot: 'run Jsonnet' },
  'argocd-plugin': { what: 'The plugin source', cannot: 'run another program' },
};

export const STAND_IN_FAILURES = failures('needs-stand-in', {
  'needs-stand-in': ({ need, name, command, file, empty }) => ({
    message: empty ? `The stand-in for ${code(name)} is empty` : `${NEEDS[need].what} ${code(name)} needs a stand-in`,
    label: empty ? `${code(file)} holds no resources` : 'cannot be built here',
    why: `Patchlab does not ${NEEDS[need].cannot}. Run the command in the top folder of these files, and paste what it prints. That then stands in for this entry, and the rest builds as usual.`,
    standIn: { command, file },
    notes:
      need === 'helm-chart' &&
      'The command needs kustomize and helm. It reads the chart and its values files from the disk.',
    // The real tool would fetch or render the others, so that message is not its own.
    ...(need !== 'helm-chart' && need !== 'external-plugin' && { toolMessage: '' }),
  }),
});
