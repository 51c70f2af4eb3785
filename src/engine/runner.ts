import { STAGES, type ToolName } from './stages.ts';
import type { Runner } from './trace/trace.ts';

/** The tools and their caches, without explanations. The page shows its first output with this much alone. */
export function createRunner(): Runner {
  const runners: Partial<Record<ToolName, Runner>> = {};
  return (input) => {
    runners[input.tool] ??= STAGES[input.tool].createRunner() as Runner;
    return (runners[input.tool] as Runner)(input);
  };
}
