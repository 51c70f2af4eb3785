import type { ReactNode } from 'react';
import { baseName, dirName, isKustomization, SCRIPT_FILE, STATE_FILE, textIn } from '../../engine/exports/files.ts';
import { shellQuote } from '../../engine/exports/support.ts';
import { change } from '../store/actions.ts';
import { useStore } from '../store/store.ts';
import { goTo } from '../store/trace-view.ts';
import { useCall } from '../store/use-call.ts';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';

/** Says what a file does, where no command shows it. */
export function FileNotice({ path }: { path: string }): ReactNode {
  const isRead = useCall('isRead', [path]);
  if (path === STATE_FILE) return <Notice banner>The cluster holds these objects before the first command.</Notice>;
  if (isRead !== false) return null;
  return (
    <Notice banner>
      <div className="output-notice-line">
        No command reads this file.
        {(/\.(ya?ml|json)$/.test(baseName(path)) || isKustomization(path)) && (
          <Button small onClick={() => apply(path)}>
            Apply it
          </Button>
        )}
      </div>
    </Notice>
  );
}

function apply(path: string): void {
  const { files } = useStore.getState().workspace;
  const script = textIn(files, SCRIPT_FILE);
  const lineEnd = script.includes('\r\n') ? '\r\n' : '\n';
  const source = isKustomization(path) ? `-k ${shellQuote(dirName(path))}` : `-f ${shellQuote(path)}`;
  const longer = `${script}${/[^\n]$/.test(script) ? lineEnd : ''}kubectl apply ${source}${lineEnd}`;
  change(`Apply ${path}`, { files: { ...files, [SCRIPT_FILE]: longer } });
  goTo(undefined);
}
