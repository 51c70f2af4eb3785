import { runnerOver } from './stage.ts';
import { STAGES } from './stages.ts';
import type { Runner } from './trace/trace.ts';

/** The tools and their caches, without explanations. */
export function createRunner(): Runner {
  return runnerOver(STAGES);
}
