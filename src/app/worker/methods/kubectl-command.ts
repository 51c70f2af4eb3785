import { PATCH_FILE, textIn } from '../../../engine/exports/files.ts';
import { patchCommand } from '../../../engine/exports/run.ts';
import type { Context } from '../context.ts';

export function kubectlCommand({ workspace: { patchType, files, server } }: Context): string {
  return patchCommand({ type: patchType, server, patch: textIn(files, PATCH_FILE) });
}
