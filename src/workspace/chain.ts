import type { Deployment } from '../engine/exports/project.ts';
import type { Trace } from '../engine/exports/trace.ts';

/** What each entry of `via` built, the first one first. It ends early where a parent failed. */
export function chainOf({ deployment }: Trace): Deployment[] {
  if (!deployment) return [];
  return [...(deployment.parent ? chainOf(deployment.parent.run.trace) : []), deployment];
}
