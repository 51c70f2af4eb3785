// A resource that an entry would match, had it not been deleted or built in another folder.

import { get, type Node, textOf } from '../../../yaml/node.ts';
import type { Finding } from '../../finding.ts';
import { becomingComponent, SEES_ONLY_ITS_OWN } from '../../shared/components.ts';
import { changesByLineage, type PlacedChange, type PlacedStep, type Resource, type Trace } from '../../shared/steps.ts';
import { code, nameOf } from '../../shared/wording.ts';

type OutOfReach = Pick<Finding, 'message' | 'label' | 'why' | 'related' | 'candidates'>;

export function outOfReach(
  trace: Trace,
  placed: PlacedStep,
  matches: (resource: Resource) => boolean,
): OutOfReach | undefined {
  for (const history of changesByLineage(trace).values()) {
    const [first, last] = [history[0], history.at(-1)] as [PlacedChange, PlacedChange];
    const isDeleted = !last.change.after && last.placed.index < placed.index;
    const isOutside = first.placed.index < placed.scopeStart || first.placed.index > placed.index;
    if (!isDeleted && !isOutside) continue;
    const resource = [first.change.after, isDeleted && last.change.before].find(
      (version) => version && matches(version),
    );
    if (!resource) continue;
    return isDeleted
      ? {
          message: `${nameOf(resource.node)} has already been deleted`,
          label: 'no longer there',
          why: 'Entries run in order, and each sees what the ones before it left.',
          related: [{ at: last.change.document ?? last.placed.step.at, label: 'deleted by this patch' }],
        }
      : {
          message: `${nameOf(resource.node)} is not among the resources of ${code(placed.layer.dir)}`,
          label: 'not visible from here',
          why: SEES_ONLY_ITS_OWN,
          related: [{ at: first.placed.step.at, label: 'joins the build here' }],
          candidates: () => becomingComponent(trace, placed.layers),
        };
  }
  return undefined;
}

export function isDeletion(patch: Node | undefined): boolean {
  return textOf(get(patch, '$patch')) === 'delete';
}
