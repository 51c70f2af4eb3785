import type { Fix } from '../../../engine/api.ts';
import { withFix } from '../../../engine/exports/files.ts';
import { projectOf } from '../../../engine/exports/project.ts';
import type { TextDiff } from '../../diff/rows.ts';
import type { Context } from '../context.ts';
import { textDiffs } from '../text-diffs.ts';

export interface Effect {
  readonly id: string;
  /** Diffs of the resources that change. */
  readonly diffs: readonly TextDiff[];
  /** What the tool says, where the changes make the build fail. */
  readonly failure?: string;
}

/** What changes to the files would do to another build of the workspace. */
export function effectOn(context: Context, id: string, changes: Fix['changes']): Effect | undefined {
  const { input } = context.current().trace;
  const hasProject = input.tool === 'kustomize' || input.tool === 'gitops';
  const build = hasProject && projectOf(input, context.run).builds.find((other) => other.id === id);
  if (!build) return undefined;
  const [before, after] = [context.run(build.input), context.run(withFix(build.input, { changes }))];
  if (after.exit !== 0) return { id, diffs: [], failure: after.stderr.trimEnd() };
  return {
    id,
    diffs: textDiffs(before.trace.output, after.trace.output).filter(({ status }) => status !== 'unchanged'),
  };
}
