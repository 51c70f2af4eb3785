import { type ClusterFailure, clusterWording } from '../../../cluster/kubectl/failures.ts';
import { Stop } from '../../../failure.ts';
import type { Entry } from '../../entry.ts';
import { type FailureDetails, failures } from '../../finding.ts';

function failed(failure: ClusterFailure): FailureDetails {
  return {
    message: clusterWording(new Stop(failure), 'group').split('\n')[0] as string,
    label: 'fails here',
    why: 'The command failed. The commands after it still ran.',
  };
}

export const COMMAND_FAILURES = failures('command-failed', {
  'request-refused': failed,
  'command-unsupported': failed,
  'command-quote-unclosed': failed,
  'command-invalid': failed,
  'command-path-missing': failed,
  'command-type-unknown': failed,
  'command-overwrites': failed,
  'command-container-missing': failed,
  'manifest-untyped': failed,
  'manifest-kind-unknown': failed,
  'manifest-namespace-differs': failed,
  'manifest-unnamed': failed,
});

export const COMMAND_FAILED: Entry = {
  code: 'command-failed',
  title: 'A kubectl command failed',
  explanation: 'kubectl or the API server refused the command. The message says why.',
  example: () => ({ tool: 'cluster', files: { 'commands.sh': 'kubectl get deployment api -o yaml\n' } }),
};
