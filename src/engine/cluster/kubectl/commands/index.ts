import type { Command } from '../call.ts';
import { APPLY } from './apply.ts';
import { CREATE } from './create.ts';
import { GET } from './get.ts';
import { PATCH } from './patch.ts';

/** By the words that name each. docs/cluster.md lists them. */
export const COMMANDS: ReadonlyMap<string, Command> = new Map(
  Object.entries({ apply: APPLY, create: CREATE, get: GET, patch: PATCH }),
);
