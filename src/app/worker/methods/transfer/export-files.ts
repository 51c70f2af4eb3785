import type { Files } from '../../../../engine/api.ts';
import { bytesOf } from '../../../../engine/exports/files.ts';
import { toGitPatch } from '../../../../workspace/export/git-patch.ts';
import { toScript } from '../../../../workspace/export/script.ts';
import { withStockPatches } from '../../../../workspace/export/stock.ts';
import { toZip } from '../../../../workspace/export/zip.ts';
import { orRefused, Refusal, type Refused } from '../../../../workspace/refusal.ts';
import { withShortestVia } from '../../../../workspace/share/deployed.ts';
import { chosenFiles } from '../../../../workspace/share/files.ts';
import type { Context } from '../../context.ts';

/** Each format's name is also the file extension. */
export type Format = 'zip' | 'sh' | 'patch';

interface ExportRequest {
  readonly format: Format;
  readonly name: string;
  readonly imported: Files;
  /** Whether to rewrite `createParent` first. */
  readonly stock: boolean;
}

export function exportFiles(
  context: Context,
  { format, name, imported, stock }: ExportRequest,
): Promise<Uint8Array | Refused> {
  const { engine } = context;
  return orRefused(() => {
    const workspace = stock ? withStockPatches(engine, context.workspace) : context.workspace;
    if (format === 'zip') return toZip(workspace, name);
    if (format === 'sh') {
      const built = withShortestVia(engine, workspace);
      const files = chosenFiles(engine, built, { imported: Object.keys(imported) });
      return bytesOf(toScript(engine, { ...built, files }));
    }
    const patch = toGitPatch(imported, workspace.files, workspace.symlinks);
    if (patch.length === 0) throw new Refusal('Nothing has changed since these files were opened.');
    return patch;
  });
}
