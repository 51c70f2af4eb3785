import type { Engine } from '../../../../engine/api.ts';
import { type BlockPaths, type Reading, readPaste as read } from '../../../../workspace/import/paste.ts';
import { orRefused, type Refused } from '../../../../workspace/refusal.ts';
import { resultsOf } from '../../../../workspace/run.ts';
import type { Workspace } from '../../../../workspace/workspace.ts';
import type { Context } from '../../context.ts';

export interface Scenario extends Reading {
  /** Its first error or warning, which is what tells the scenarios of one report apart. */
  readonly problem?: string;
}

export interface Found {
  /** The request that this result answers. */
  readonly asked: readonly [string, BlockPaths];
  readonly blocks: readonly string[];
  readonly scenarios: readonly Scenario[];
}

export function readPaste({ engine }: Context, text: string, paths: BlockPaths): Promise<Found | Refused> {
  return orRefused(() => {
    const { blocks, readings } = read(engine, text, paths);
    const scenarios = readings.map((reading) => ({ ...reading, problem: problemIn(engine, reading.workspace) }));
    return { asked: [text, paths] as const, blocks, scenarios };
  });
}

function problemIn(engine: Engine, workspace: Workspace): string | undefined {
  const [result] = resultsOf(engine, workspace);
  const diagnostics = result?.explain() ?? [];
  // What was not checked must not be listed as having no problems.
  const unchecked = diagnostics.find(({ code }) => code === 'not-checked');
  return (diagnostics.find(({ severity }) => severity !== 'note') ?? unchecked)?.message;
}
