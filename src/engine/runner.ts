import { runnerOver } from './stage.ts';
import { STAGES } from './stages.ts';
import type { Runner } from './trace/trace.ts';

/** Runs the tools, with their caches but without diagnostics. */
export function createRunner(): Runner {
  return runnerOver(STAGES);
}
