import { CLUSTER } from './cluster/stage.ts';
import { GITOPS } from './gitops/stage.ts';
import { KUBECTL } from './kubectl/stage.ts';
import { KUSTOMIZE } from './kustomize/stage.ts';

/** The tools that the engine runs, each under the name that its inputs carry. */
export const STAGES = { kustomize: KUSTOMIZE, kubectl: KUBECTL, gitops: GITOPS, cluster: CLUSTER };

export type ToolName = keyof typeof STAGES;

export type ToolInput<Name extends ToolName = ToolName> = ReturnType<(typeof STAGES)[Name]['inputOf']>;
