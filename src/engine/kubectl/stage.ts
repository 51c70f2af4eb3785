import type { PatchInput, PatchType } from '../api.ts';
import { PATCH_FILE, RESOURCE_FILE } from '../input.ts';
import { type InputFor, oneOf, type Stage, TEXT } from '../stage.ts';
import { createPatcher } from './patch.ts';

/** The input of `kubectl patch`. Its `files` are `resource.yaml` and `patch.yaml`. */
export interface KubectlInput extends InputFor<'kubectl'> {
  readonly type: PatchType;
  /** If set, the cluster stage runs it. */
  readonly server?: boolean;
}

export const KUBECTL: Stage<PatchInput, KubectlInput> = {
  expects: { resource: TEXT, type: oneOf('json', 'merge', 'strategic'), patch: TEXT },
  inputOf: ({ resource, patch, type, stock, server }) => ({
    tool: 'kubectl',
    files: { [RESOURCE_FILE]: resource, [PATCH_FILE]: patch },
    type,
    stock,
    ...(server && { server: true }),
  }),
  createRunner: createPatcher,
};
