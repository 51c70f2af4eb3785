import type { ScriptInput } from '../api.ts';
import { SCRIPT_FILE } from '../input.ts';
import { FILES, type InputFor, type Stage, TEXT } from '../stage.ts';
import { createClusterRunner } from './run.ts';

/** Its `files` hold the script as `commands.sh`. */
export type ClusterInput = InputFor<'cluster'>;

/** kubectl and an API server. */
export const CLUSTER: Stage<ScriptInput, ClusterInput> = {
  expects: { files: FILES, script: TEXT },
  inputOf: ({ files, script }) => ({ tool: 'cluster', files: { ...files, [SCRIPT_FILE]: script } }),
  createRunner: createClusterRunner,
};
