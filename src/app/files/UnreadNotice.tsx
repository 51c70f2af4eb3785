import type { ReactNode } from 'react';
import { configure, reveal } from '../store/actions.ts';
import { useStore } from '../store/store.ts';
import { useCall } from '../store/use-call.ts';
import { Button } from '../ui/Button.tsx';
import { Notice } from '../ui/Notice.tsx';
import { lastTwoSteps } from '../ui/paths.ts';

/** Shown above a file that the current build does not read, since edits to it would seem to do nothing. */
export function UnreadNotice({ path }: { path: string }): ReactNode {
  const built = useStore(({ workspace }) => workspace.dir);
  const dir = useCall('folderReading', [path]);
  if (dir === undefined || dir === built) return null;
  if (dir === null) return <Notice banner>No kustomization lists this file, so it changes no output.</Notice>;

  const follow = (): void => {
    configure({ dir });
    reveal({ file: path, line: 0 }, { focus: false });
  };
  return (
    <Notice banner>
      <div className="output-notice-line">
        The build on screen does not read this file.
        <Button small title={dir} onClick={follow}>
          Build {dir === '.' ? 'the top folder' : lastTwoSteps(dir)}
        </Button>
      </div>
    </Notice>
  );
}
