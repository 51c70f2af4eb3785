import type { Engine, Result } from '../engine/api.ts';
import { toolInputFor, WAYS } from '../engine/exports/compare.ts';
import type { ToolInput } from '../engine/exports/run.ts';
import { compareInputOf, inputOf } from './input.ts';
import type { Workspace } from './workspace.ts';

/** Compare makes one run for each way, and the other modes one in all. */
export function inputsOf(workspace: Workspace): ToolInput[] {
  if (workspace.mode !== 'compare') return [inputOf(workspace)];
  const compared = compareInputOf(workspace);
  return WAYS.map((type) => toolInputFor(compared, type)).flatMap((input) => ('skipped' in input ? [] : input));
}

export function resultsOf(engine: Engine, workspace: Workspace): Result[] {
  return inputsOf(workspace).map((input) => engine.run(input));
}

/** For a workspace in any mode but Compare. */
export function resultOf(engine: Engine, workspace: Workspace): Result {
  return engine.run(inputOf(workspace));
}
