import type { Fix } from '../../../engine/api.ts';
import type { Context } from '../context.ts';
import { relinking } from './entries.ts';

/** What has to change in the kustomizations when a file moves, or goes. */
export function rewire({ workspace }: Context, from: string, to: string | null): Fix['changes'] {
  return relinking(workspace.files, from, to);
}
