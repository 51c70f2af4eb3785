import type { Diagnostic, Engine } from '../../engine/api.ts';
import { withChanges } from '../../engine/exports/files.ts';
import { otherBuildsWarning } from '../../engine/exports/project.ts';
import { Refusal } from '../refusal.ts';
import { resultsOf } from '../run.ts';
import type { Workspace } from '../workspace.ts';

const isCreateParent = ({ code }: Pick<Diagnostic, 'code'>): boolean => code === 'create-parent';

export function usesCreateParent(diagnostics: readonly Pick<Diagnostic, 'code'>[]): boolean {
  return diagnostics.some(isCreateParent);
}

/** The workspace with every use of `createParent` rewritten, so that the real tool prints the same for every build. */
export function withStockPatches(engine: Engine, original: Workspace): Workspace {
  const usesIn = (workspace: Workspace): Diagnostic[] =>
    resultsOf(engine, workspace).flatMap((result) => result.explain().filter(isCreateParent));
  let workspace = original;
  for (let left = usesIn(original).length; left >= 0; left--) {
    const [use] = usesIn(workspace);
    if (!use) return workspace;
    const [fix] = use.fixes;
    const warning = fix && otherBuildsWarning(fix);
    if (warning)
      throw new Refusal(
        `The rewrite of \`createParent\` edits a shared file. ${warning} Preview it in Problems first.`,
      );
    if (fix)
      workspace = {
        ...workspace,
        files: withChanges(workspace.files, fix.changes),
        patchType: fix.type ?? workspace.patchType,
      };
  }
  throw new Refusal('This use of `createParent` has no rewrite that prints the same. See Problems.');
}
