// What a diff needs from `explain/`, which `project/` may not import.
import type { MapNode, Path } from '../../yaml/node.ts';
import type { CheckRules } from '../check/rules.ts';

export interface RefusedUpdate {
  /** The field that cannot change, or one that holds it. */
  readonly path: Path;
  /** The server's words, without any value. */
  readonly detail: string;
}

export interface DiffRules extends CheckRules {
  /** What a cluster that holds `old` would refuse in `now`, though it would create it. Both are in JSON form. */
  refusedUpdates(old: MapNode, now: MapNode): RefusedUpdate[];
}
