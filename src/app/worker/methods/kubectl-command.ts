import { PATCH_FILE, textIn } from '../../../engine/input.ts';
import { patchCommand } from '../../../engine/kubectl/command.ts';
import type { Context } from '../context.ts';

export function kubectlCommand({ workspace: { patchType, files } }: Context): string {
  return patchCommand({ type: patchType, patch: textIn(files, PATCH_FILE) });
}
