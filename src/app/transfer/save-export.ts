import { exportName } from '../storage/rescue.ts';
import { startJob } from '../store/client.ts';
import { useStore } from '../store/store.ts';
import { download } from '../ui/download.ts';
import { toast } from '../ui/toast.ts';
import type { Format } from '../worker/methods/transfer/export-files.ts';

export async function saveExport(format: Format, stock: boolean): Promise<void> {
  const name = exportName();
  const imported = (format !== 'zip' && useStore.getState().owner.imported) || {};
  const job = startJob('exportFiles', [{ format, name, imported, stock }]);
  const answer = await job.result.catch(({ message }: Error) => ({ refused: message }));
  if ('refused' in answer) toast(answer.refused, { tone: 'error' });
  else download(`${name}.${format}`, answer);
}
