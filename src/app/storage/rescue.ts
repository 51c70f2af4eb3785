import { toZip } from '../../workspace/export/zip.ts';
import { useStore } from '../store/store.ts';
import { download } from '../ui/download.ts';

/** The workspace's name, fit for a file. */
export function exportName(): string {
  return (
    useStore
      .getState()
      .owner.name.match(/[\p{L}\p{N}]+/gu)
      ?.join('-')
      .slice(0, 60)
      .toLowerCase() || 'patchlab'
  );
}

/** Needs no worker and loads with the page, so it works when something else has broken. */
export async function downloadFiles(): Promise<void> {
  download(`${exportName()}.zip`, await toZip(useStore.getState().workspace, exportName()));
}
