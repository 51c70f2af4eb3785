import type { Entry } from '../../entry.ts';
import { failures } from '../../finding.ts';
import { applicationSet } from './examples.ts';

export const ARGOCD_NOT_EXPANDED: Entry = {
  code: 'argocd-not-expanded',
  title: 'Patchlab cannot expand an ApplicationSet',
  explanation:
    'Patchlab expands `list` generators and `git` generators of `directories`, and templates that substitute values. For any other, add the Applications that `argocd appset generate FILE -o yaml` prints to the files, and build those.',
  messages: { patchlab: ['Patchlab cannot expand'] },
  example: () => applicationSet('generators:\n- clusters: {}\n', '{{name}}-shop'),
};

export const NOT_EXPANDED_FAILURES = failures('argocd-not-expanded', {
  'argocd-not-expanded': ({ what }) => ({
    message: `What ${what} gives is not checked`,
    label: 'not expanded here',
    why: 'This may well work in Argo CD. Patchlab expands only `list` generators and `git` generators of `directories`, with templates that substitute values.',
    notes: 'To check an Application of this set, add it to the files: `argocd app get NAME -o yaml` prints it.',
    toolMessage: '',
  }),
});
