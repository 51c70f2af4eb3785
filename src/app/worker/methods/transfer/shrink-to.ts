import { orRefused, type Refused } from '../../../../workspace/refusal.ts';
import { type Problem, shrink } from '../../../../workspace/shrink/shrink.ts';
import type { Workspace } from '../../../../workspace/workspace.ts';
import type { Context } from '../../context.ts';

const REPORT_EVERY_MS = 150;

/** Reports the smallest workspace so far as progress. The page keeps it if the job is stopped. */
export function shrinkTo({ engine, workspace, report }: Context, problem: Problem): Promise<Workspace | Refused> {
  return orRefused(() => {
    let smallest = workspace;
    let reportedAt = 0;
    for (smallest of shrink(engine, workspace, problem)) {
      if (Date.now() - reportedAt < REPORT_EVERY_MS) continue;
      report(smallest);
      reportedAt = Date.now();
    }
    return smallest;
  });
}
