import { createEngine } from '../../../engine/index.ts';
import type { Workspace } from '../../workspace.ts';
import { readPaste } from '../paste.ts';

/** The workspaces that a text gives. */
export function readPasted(text: string): Workspace[] {
  return readPaste(createEngine(), text).readings.map(({ workspace }) => workspace);
}
