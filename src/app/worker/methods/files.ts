import type { FileChange } from '../../../engine/exports/project.ts';
import { addFile, deletePath, movePath, type NewFile } from '../../../engine/exports/project.ts';
import type { KustomizeInput } from '../../../engine/exports/run.ts';
import type { BuildChoice } from '../../../workspace/build-choice.ts';
import { forCommands } from '../cluster/files.ts';
import type { Context } from '../context.ts';
import { otherBuildReading } from '../other-build.ts';

export type FileAction =
  | { readonly verb: 'add'; readonly path: string; readonly kind: NewFile }
  | { readonly verb: 'move'; readonly path: string; readonly to: string }
  | { readonly verb: 'delete'; readonly path: string };

/** What the action would do. It changes nothing. */
export function fileChange(context: Context, action: FileAction): FileChange {
  const plan = planFor(context, action);
  return context.workspace.mode === 'cluster' ? forCommands(plan, action, context.workspace) : plan;
}

function planFor(context: Context, action: FileAction): FileChange {
  const input = kustomizeInputOf(context);
  if (action.verb === 'add') return addFile(input, action.path, action.kind, context.run);
  if (action.verb === 'move') return movePath(input, action.path, action.to, context.run);
  return deletePath(input, action.path, context.run);
}

/** The build to show in order to see what a file does. Null where none reads it, and undefined for the one on screen. */
export function buildReading(context: Context, path: string): (BuildChoice & { id: string }) | null | undefined {
  const build = otherBuildReading(context, path);
  return build && { id: build.id, dir: build.dir, via: build.deployed?.via };
}

/** Even while Flux or Argo CD is on screen, since the path entries are those of the kustomizations. */
function kustomizeInputOf({ workspace: { files, dir, flags } }: Context): KustomizeInput {
  return { tool: 'kustomize', files, dir, ...flags };
}
