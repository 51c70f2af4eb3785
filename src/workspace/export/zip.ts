import { Zip, ZipDeflate } from 'fflate';
import { bytesOf } from '../../engine/exports/files.ts';
import { confined } from '../confine.ts';
import type { Workspace } from '../workspace.ts';

/** All files go inside `folder`. */
export async function toZip(workspace: Workspace, folder: string): Promise<Uint8Array> {
  const parts: BlobPart[] = [];
  const zip = new Zip((error, part) => {
    if (error) throw error;
    parts.push(part);
  });
  for (const [path, content] of Object.entries(confined(workspace).files)) {
    const entry = new ZipDeflate(`${folder}/${path}`);
    zip.add(entry);
    entry.push(bytesOf(content), true);
  }
  zip.end();
  return new Uint8Array(await new Blob(parts).arrayBuffer());
}
