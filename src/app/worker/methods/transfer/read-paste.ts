import type { Engine } from '../../../../engine/api.ts';
import { confined } from '../../../../workspace/confine.ts';
import { readPasted } from '../../../../workspace/import/paste.ts';
import { readLink } from '../../../../workspace/link/link.ts';
import { orRefused, type Refused } from '../../../../workspace/refusal.ts';
import { resultsOf } from '../../../../workspace/run.ts';
import type { Workspace } from '../../../../workspace/workspace.ts';
import type { Context } from '../../context.ts';

export interface Scenario {
  readonly workspace: Workspace;
  /** Its first error or warning, which is what tells the scenarios of one report apart. */
  readonly problem?: string;
}

export function readPaste({ engine }: Context, text: string): Promise<Scenario[] | Refused> {
  return orRefused(() => {
    const fragment = /^\s*https?:[^\s#]*(#v\d.*)/s.exec(text)?.[1];
    const workspaces = fragment ? [confined(readLink(fragment))] : readPasted(text);
    return workspaces.map((workspace) => ({ workspace, problem: problemIn(engine, workspace) }));
  });
}

function problemIn(engine: Engine, workspace: Workspace): string | undefined {
  const [result] = resultsOf(engine, workspace);
  return result?.explain().find(({ severity }) => severity !== 'note')?.message;
}
